package number

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The expected values are Node's.
func TestFormats(t *testing.T) {
	for i, c := range [][2]string{
		{Format(1e21), "1e+21"}, {Format(123456789012345680000), "123456789012345680000"},
		{Format(1e-7), "1e-7"}, {Format(0.000001), "0.000001"}, {Format(math.Copysign(0, -1)), "0"},
		{Fixed(0.5, 0), "1"}, {Fixed(2.5, 0), "3"}, {Fixed(1.5, 0), "2"}, {Fixed(9.5, 0), "10"},
		{Fixed(1.005, 2), "1.00"}, {Fixed(-0.125, 2), "-0.13"}, {Fixed(-1e-9, 2), "-0.00"},
		{Exponential(25, 0), "3e+1"}, {Exponential(95, 0), "1e+2"}, {Exponential(0, 2), "0.00e+0"},
		{Exponential(123.456, -1), "1.23456e+2"},
		{Precision(0.000001234, 2), "0.0000012"}, {Precision(99.99, 3), "100"}, {Precision(1250, 2), "1.3e+3"},
		{Precision(0, 3), "0.00"},
		{Radix(255.5, 16), "ff.8"}, {Radix(-0.1, 3), "-0.0022002200220022002200220022002201"},
		{Radix(0.123456789, 36), "0.4fzzzxjylrx"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestParses(t *testing.T) {
	for i, c := range []struct {
		got  float64
		want string
	}{
		{Parse(" \ufeff0x1F\n"), "31"}, {Parse("-0x1"), "NaN"}, {Parse("1_0"), "NaN"}, {Parse("inf"), "NaN"},
		{Parse("-Infinity"), "-Infinity"}, {Parse("5."), "5"}, {Parse("."), "NaN"}, {Parse("1e"), "NaN"},
		{Parse("1e999"), "Infinity"}, {Parse(""), "0"},
		{ParseFloat("1.5e+x"), "1.5"}, {ParseFloat("-.5e1px"), "-5"}, {ParseFloat(""), "NaN"},
		{ParseInt("-0xffz", 0), "-255"}, {ParseInt("12", 2), "1"}, {ParseInt("1", 37), "NaN"},
		{ParseInt("100000000000000000000000", 0), "1e+23"},
	} {
		if got := Format(c.got); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
	if ParseBig("-0x1") != nil || ParseBig("1_0") != nil || ParseBig("-") != nil || ParseBig(" 0b11 ").Int64() != 3 {
		t.Error("ParseBig")
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		f := math.Float64frombits(random.Uint64())
		if back := Parse(Format(f)); back != f && !math.IsNaN(f) {
			t.Fatalf("%v came back as %v", f, back)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(" -12.5e3 ", 10)
	f.Add("0xFF", 0)
	f.Fuzz(func(t *testing.T, text string, radix int) {
		ParseInt(text, radix)
		if n := ParseBig(text); n != nil {
			if want, _ := n.Float64(); Parse(text) != want {
				t.Errorf("%q is %v as a number and %v as a BigInt", text, Parse(text), n)
			}
		}
	})
}

func TestPowersOfTen(t *testing.T) {
	for n := -307; n <= 308; n++ {
		if got, want := Pow(10, float64(n)), Parse("1e"+Format(float64(n))); got != want {
			t.Errorf("10 ** %d is %v", n, got)
		}
	}
	if got := Pow(-1.1, 101); got != -15158.67357380462 {
		t.Errorf("(-1.1) ** 101 is %v", got)
	}
}
