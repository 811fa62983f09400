package date

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"
)

// The expected values are Node's, in New York.
func TestParse(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"2027":                           "2027-01-01T00:00:00.000Z",
		"2027-01-05":                     "2027-01-05T00:00:00.000Z",
		"2027-01-05T03:04":               "2027-01-05T08:04:00.000Z",
		"2027-01-05T03:04:05.6789+01:30": "2027-01-05T01:34:05.678Z",
		"2027-01-05 03:04:05":            "2027-01-05T08:04:05.000Z",
		"2027-1-5":                       "2027-01-05T05:00:00.000Z",
		"2027/01/05":                     "2027-01-05T05:00:00.000Z",
		"1/5/2027":                       "2027-01-05T05:00:00.000Z",
		"1/5/27 3:04 PM":                 "2027-01-05T20:04:00.000Z",
		"Jan 5, 2027 12:04 AM EST":       "2027-01-05T05:04:00.000Z",
		"5 January 2027":                 "2027-01-05T05:00:00.000Z",
		"Tue, 05 Jan 2027 03:04:05 GMT":  "2027-01-05T03:04:05.000Z",
		"Tue Jan 05 2027 03:04:05 GMT-0800 (Pacific Standard Time)": "2027-01-05T11:04:05.000Z",
		"05-Jan-2027":                 "2027-01-05T05:00:00.000Z",
		"Jan 2027":                    "2027-01-01T05:00:00.000Z",
		"2027-03-14T02:30":            "2027-03-14T07:30:00.000Z",
		"2027-11-07T01:30":            "2027-11-07T05:30:00.000Z",
		"+275760-09-13T00:00:00.000Z": "+275760-09-13T00:00:00.000Z",
		"+275760-09-13T00:00:00.001Z": "",
		"-000000-01-01T00:00:00Z":     "",
		"2027-13-01":                  "",
		"2027-02-30":                  "2027-03-02T00:00:00.000Z",
		"2027-01-05T25:00":            "",
		"2027-01-05T24:00Z":           "2027-01-06T00:00:00.000Z",
		"":                            "",
		"soon":                        "",
		"5 apples":                    "",
		"2027-01-05 03:04 PDT":        "2027-01-05T10:04:00.000Z",
		"2027-01-05 03:04:05Z":        "2027-01-05T03:04:05.000Z",
	} {
		got := ""
		if parsed := Parse(text, NewZone(zone)); !math.IsNaN(parsed) {
			got = ISO(parsed)
		}
		if got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zone := NewZone(time.FixedZone("IST", 19800))
	for range 2000 {
		want := float64(random.Int64N(2*maxTime/1000)-maxTime/1000) * 1000
		if year := Split(want)[Year]; year >= 0 && year <= 100 {
			continue // read back as 19xx or 20xx
		}
		for _, text := range []string{ISO(want), Format(want, String, zone), Format(want, UTCString, NewZone(time.UTC))} {
			if got := Parse(text, zone); got != want || Split(want).Time() != want {
				t.Fatalf("%s is %v, want %v", text, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2027-01-05T03:04:05.678+01:30")
	f.Add("Tue Jan 05 2027 3:04:05 pm GMT-0800 (PST)")
	f.Fuzz(func(t *testing.T, text string) {
		if parsed := Parse(text, NewZone(time.UTC)); !math.IsNaN(parsed) && Parse(ISO(parsed), NewZone(time.UTC)) != parsed {
			t.Errorf("%q gives %v, which does not survive as %s", text, parsed, ISO(parsed))
		}
	})
}
