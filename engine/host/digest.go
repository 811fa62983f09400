package host

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"

	js "github.com/heapscope/heapscope/engine/vm"
)

// digest(algorithm, bytes, key) returns an ArrayBuffer with a hash, or an HMAC if there is a key. It
// returns undefined for an algorithm that it lacks.
func digest(vm *js.VM, args js.Args) js.Value {
	start, ok := map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	}[text(vm, args, 0)]
	if !ok {
		return js.Undefined
	}
	h := start()
	if key := args.At(2); key != js.Undefined {
		h = hmac.New(start, bytesOf(vm, key))
	}
	h.Write(bytesOf(vm, args.At(1)))
	return newBuffer(vm, h.Sum(nil))
}
