package number

import "math"

// Pow is the ** operator. With a whole exponent it rounds once, where math.Pow rounds at each squaring and
// so makes 10 ** 308 too large.
func Pow(x, y float64) float64 {
	if y != y || math.Abs(x) == 1 && math.IsInf(y, 0) {
		return math.NaN()
	}
	if y == 2 {
		return x * x
	}
	estimate := math.Pow(x, y)
	if y != math.Trunc(y) || math.Abs(y) > 1<<20 || !isFinite(estimate) || math.Abs(estimate) < 0x1p-1022 {
		return estimate
	}
	var base, product scaled
	base.high, base.exponent = math.Frexp(x)
	product.high = 1
	for n := int(math.Abs(y)); n > 0; n, base = n>>1, base.times(base) {
		if n&1 == 1 {
			product = product.times(base)
		}
	}
	if y > 0 {
		return math.Ldexp(product.high, product.exponent)
	}
	inverse := 1 / product.high
	residue := math.FMA(-inverse, product.high, 1) - inverse*product.low
	return math.Ldexp(inverse+inverse*residue, -product.exponent)
}

// scaled is (high + low) × 2^exponent, with twice the precision of a float64 and no overflow.
type scaled struct {
	high, low float64
	exponent  int
}

func (a scaled) times(b scaled) scaled {
	high := float64(a.high * b.high)
	low := math.FMA(a.high, b.high, -high) + a.high*b.low + a.low*b.high
	sum := high + low
	result := scaled{sum, low - (sum - high), a.exponent + b.exponent}
	if math.Abs(sum) < 0x1p-100 {
		return scaled{result.high * 0x1p100, result.low * 0x1p100, result.exponent - 100}
	}
	return result
}
