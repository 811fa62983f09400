package date

import (
	"math"
	"strings"
)

// Parse is Date.parse. Beside the standard format it reads the loose ones that V8 does, such as
// "Jan 5, 2027 3:04 PM EST" and "2027/1/5". Text without a zone is in the given one, but for a bare ISO date.
func Parse(text string, zone *Zone) float64 {
	if t, ok := parseISO(scanner{text}, zone); ok {
		return Clip(t)
	}
	return Clip(parseLoose(scanner{strings.ToLower(text)}, zone))
}

type scanner struct{ rest string }

// take consumes the next byte if it is one of chars.
func (s *scanner) take(chars string) bool {
	if s.rest == "" || strings.IndexByte(chars, s.rest[0]) < 0 {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// number consumes a run of digits, and says how many there were.
func (s *scanner) number() (value float64, digits int) {
	for ; digits < len(s.rest) && s.rest[digits]-'0' < 10; digits++ {
		value = value*10 + float64(s.rest[digits]-'0')
	}
	s.rest = s.rest[digits:]
	return value, digits
}

// exactly consumes a number, which is NaN unless it has that many digits.
func (s *scanner) exactly(digits int) float64 {
	if value, n := s.number(); n == digits {
		return value
	}
	return math.NaN()
}

// milliseconds consumes the digits of a fraction of a second.
func (s *scanner) milliseconds() float64 {
	text := s.rest
	if _, n := s.number(); n > 0 {
		return (&scanner{(text[:n] + "00")[:3]}).exactly(3)
	}
	return math.NaN()
}

// sign consumes a plus or a minus, and gives 0 if there is neither.
func (s *scanner) sign() float64 {
	switch {
	case s.take("+"):
		return 1
	case s.take("-"):
		return -1
	}
	return 0
}

// zoneOffset consumes 1, 01, 0130 or 01:30, and gives milliseconds.
func (s *scanner) zoneOffset() float64 {
	hours, digits := s.number()
	minutes := 0.0
	if s.take(":") {
		minutes = s.exactly(2)
	} else if digits > 2 {
		hours, minutes = math.Floor(hours/100), math.Mod(hours, 100)
	}
	if digits == 0 || hours > 23 || minutes > 59 {
		return math.NaN()
	}
	return (hours*60 + minutes) * 60000
}

// checked is Time, but NaN if a field is out of its range. As in V8, every month may have 31 days.
func (f Fields) checked() float64 {
	endOfDay := f[Hour] == 24 && f[Minute]+f[Second]+f[Millisecond] == 0
	if f[Month] < 0 || f[Month] > 11 || f[Day] < 1 || f[Day] > 31 || f[Hour] > 23 && !endOfDay || f[Minute] > 59 || f[Second] > 59 {
		return math.NaN()
	}
	return f.Time()
}

// parseISO reports false if the text is not meant to be in the standard format.
func parseISO(s scanner, zone *Zone) (t float64, ok bool) {
	f := Fields{Day: 1}
	if sign := s.sign(); sign == 0 {
		f[Year] = s.exactly(4)
	} else if f[Year] = sign * s.exactly(6); f[Year] == 0 && sign < 0 {
		return math.NaN(), true
	}
	if s.take("-") {
		if f[Month] = s.exactly(2) - 1; s.take("-") {
			f[Day] = s.exactly(2)
		}
	}
	if t = f.checked(); t != t || !s.take("Tt") {
		return t, t == t && s.rest == ""
	}
	f[Hour], f[Minute] = s.exactly(2), math.NaN()
	if s.take(":") {
		f[Minute] = s.exactly(2)
	}
	if s.take(":") {
		if f[Second] = s.exactly(2); s.take(".") {
			f[Millisecond] = s.milliseconds()
		}
	}
	if sign := s.sign(); sign != 0 {
		t = f.checked() - sign*s.zoneOffset()
	} else if t = f.checked(); !s.take("Zz") {
		t = FromLocal(t, zone)
	}
	if s.rest != "" {
		return math.NaN(), true
	}
	return t, true
}

// looseDate gathers the parts of a date in whatever order they come.
type looseDate struct {
	Fields
	numbers                    []float64 // of the year, month and day, in the order written
	hasMonth, hasTime, hasZone bool
	offset                     float64
}

func parseLoose(s scanner, zone *Zone) float64 {
	var d looseDate
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c-'0' < 10:
			if n, _ := s.number(); s.take(":") && !d.hasTime {
				d.readTime(&s, n)
			} else {
				d.numbers = append(d.numbers, n)
			}
			if !d.hasTime {
				s.take("-")
			}
		case c-'a' < 26:
			word := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, "abcdefghijklmnopqrstuvwxyz"))]
			if s.rest = s.rest[len(word):]; !d.readWord(word) {
				return math.NaN()
			}
			if !d.hasTime && !d.hasZone {
				s.take("-")
			}
		case (c == '+' || c == '-') && (d.hasTime || d.hasZone):
			d.offset, d.hasZone = s.sign()*s.zoneOffset(), true
		case c == '-' && d.hasMonth && len(d.numbers) == 1:
			s.take("-")
			year, _ := s.number()
			d.numbers = append(d.numbers, -year)
		case c == '(':
			_, s.rest, _ = strings.Cut(s.rest, ")")
		default:
			s.rest = s.rest[1:]
		}
	}
	if t := d.assemble(); !d.hasZone {
		return FromLocal(t, zone)
	}
	return d.checked() - d.offset
}

func (d *looseDate) readTime(s *scanner, hour float64) {
	d.hasTime, d.Fields[Hour] = true, hour
	if d.Fields[Minute], _ = s.number(); s.take(":") {
		if d.Fields[Second], _ = s.number(); s.take(".") {
			d.Fields[Millisecond] = s.milliseconds()
		}
	}
}

// readWord reports false for a word that spoils the date. Unknown ones, such as weekdays, may only lead.
func (d *looseDate) readWord(word string) bool {
	const months, zones = "jan feb mar apr may jun jul aug sep oct nov dec", "edt est cdt cst mdt mst pdt pst"
	month, zone := strings.Index(months, word[:min(3, len(word))]), strings.Index(zones, word)
	switch {
	case len(word) >= 3 && month >= 0:
		d.Fields[Month], d.hasMonth = float64(month/4), true
	case len(word) == 3 && zone >= 0:
		d.offset, d.hasZone = -float64(4+(zone/4+1)/2)*3600000, true
	case word == "z" || word == "ut" || word == "utc" || word == "gmt":
		d.hasZone = true
	case (word == "am" || word == "pm") && d.hasTime && d.Fields[Hour] <= 12:
		if d.Fields[Hour] = math.Mod(d.Fields[Hour], 12); word == "pm" {
			d.Fields[Hour] += 12
		}
	default:
		return len(d.numbers) == 0 && !d.hasTime
	}
	return true
}

// assemble decides which number is which: a first that cannot be a day is the year, and otherwise the order
// is the American one.
func (d *looseDate) assemble() float64 {
	order := []int{Month, Day, Year}
	if len(d.numbers) > 0 && (d.numbers[0] < 1 || d.numbers[0] > 31) {
		order = []int{Year, Month, Day}
		if d.hasMonth {
			order = []int{Year, Day}
		}
	} else if d.hasMonth {
		order = order[1:]
	}
	f := &d.Fields
	f[Year], f[Day] = 2001, 1
	if len(d.numbers) == 0 || len(d.numbers) > len(order) {
		f[Year] = math.NaN()
		return math.NaN()
	}
	for i, n := range d.numbers {
		if f[order[i]] = n; order[i] == Month {
			f[Month]--
		}
	}
	if f[Year] >= 0 && f[Year] < 50 {
		f[Year] += 2000
	} else if f[Year] >= 50 && f[Year] < 100 {
		f[Year] += 1900
	}
	return d.checked()
}
