// Package date is the arithmetic and text of ECMAScript's Date. A time is a float64 count of milliseconds since
// 1970 in UTC, or NaN.
package date

import (
	"fmt"
	"math"
	"time"
)

// The indexes of Fields.
const (
	Year  = iota
	Month // from 0
	Day   // of the month, from 1
	Hour
	Minute
	Second
	Millisecond
)

// Fields is a time taken apart. A field out of its range carries into the next.
type Fields [7]float64

const (
	msPerDay = 86400000
	maxTime  = 8.64e15
)

// Split takes a valid time apart.
func Split(t float64) Fields {
	utc := time.UnixMilli(int64(t)).UTC()
	year, month, day := utc.Date()
	hour, minute, second := utc.Clock()
	return Fields{float64(year), float64(month - 1), float64(day), float64(hour), float64(minute), float64(second), float64(utc.Nanosecond() / 1e6)}
}

// Weekday returns the day of the week of a valid time, from 0 for Sunday.
func Weekday(t float64) int { return int(time.UnixMilli(int64(t)).UTC().Weekday()) }

// Time is MakeDate of MakeDay and MakeTime.
func (f Fields) Time() float64 {
	for i := range f {
		if f[i]-f[i] != 0 {
			return math.NaN()
		}
		f[i] = math.Trunc(f[i])
	}
	years := math.Floor(f[Month] / 12)
	if math.Abs(f[Year]+years) > 1e6 || math.Abs(f[Month]) > 1e15 {
		return math.NaN()
	}
	first := time.Date(int(f[Year]+years), time.Month(f[Month]-years*12+1), 1, 0, 0, 0, 0, time.UTC)
	days := float64(first.Unix()/(msPerDay/1000)) + f[Day] - 1
	// The conversions forbid fused multiply-adds, which round differently.
	clock := float64(f[Hour]*3600000) + float64(f[Minute]*60000) + float64(f[Second]*1000) + f[Millisecond]
	return float64(days*msPerDay) + clock
}

// Clip is TimeClip.
func Clip(t float64) float64 {
	if !(math.Abs(t) <= maxTime) {
		return math.NaN()
	}
	return math.Trunc(t) + 0
}

// Zone is a time zone. It remembers its latest answer, so it is not safe for concurrent use.
type Zone struct {
	location     *time.Location
	time, offset float64
}

// NewZone returns the zone of a location.
func NewZone(location *time.Location) *Zone { return &Zone{location: location, time: math.NaN()} }

// Offset returns how many milliseconds the zone is ahead of UTC at a valid time.
func Offset(t float64, zone *Zone) float64 {
	if t != zone.time {
		_, seconds := time.UnixMilli(int64(t)).In(zone.location).Zone()
		zone.time, zone.offset = t, float64(seconds)*1000
	}
	return zone.offset
}

// FromLocal returns the time at which the zone's clocks show local. Where they skip or repeat that reading,
// the offset from before the change applies.
func FromLocal(local float64, zone *Zone) float64 {
	if !(math.Abs(local) <= maxTime+msPerDay) {
		return math.NaN()
	}
	before, after := Offset(local-msPerDay, zone), Offset(local+msPerDay, zone)
	if before != after && Offset(local-before, zone) != before && Offset(local-after, zone) == after {
		return local - after
	}
	return local - before
}

// ISO formats a valid time as toISOString does.
func ISO(t float64) string {
	utc := time.UnixMilli(int64(t)).UTC()
	if year := utc.Year(); year < 0 || year > 9999 {
		return fmt.Sprintf("%+07d", year) + utc.Format("-01-02T15:04:05.000Z")
	}
	// Go writes RFC 3339 several times faster than other layouts.
	text := utc.AppendFormat(make([]byte, 0, 32), time.RFC3339)
	ms := utc.Nanosecond() / 1e6
	return string(append(text[:len(text)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z'))
}

// Layouts for Format, after the methods that use them.
const (
	DateString       = "Mon Jan 02 2006"
	TimeString       = "15:04:05 GMT-0700 (MST)"
	String           = DateString + " " + TimeString
	UTCString        = "Mon, 02 Jan 2006 15:04:05 GMT"
	LocaleDateString = "1/2/2006"
	LocaleTimeString = "3:04:05 PM"
	LocaleString     = LocaleDateString + ", " + LocaleTimeString
)

// Format writes any time in one of the layouts.
func Format(t float64, layout string, zone *Zone) string {
	if t != t {
		return "Invalid Date"
	}
	local := time.UnixMilli(int64(t)).In(zone.location)
	if name, _ := local.Zone(); name == "UTC" {
		local = local.In(time.FixedZone("Coordinated Universal Time", 0)) // as V8 spells it
	}
	return local.Format(layout)
}
