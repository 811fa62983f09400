package host

import (
	"github.com/nlnwa/whatwg-url/url"

	js "github.com/heapscope/heapscope/engine/vm"
)

// parseURL(input, base, part, value) returns the parts of a URL in the order that js/internal/url.js names
// them, or undefined if it is invalid. If a part is named, that is first set to the value.
func parseURL(vm *js.VM, args js.Args) js.Value {
	var u *url.Url
	var err error
	if args.At(1) == js.Undefined {
		u, err = url.Parse(text(vm, args, 0))
	} else if u, err = url.Parse(text(vm, args, 1)); err == nil {
		u, err = u.Parse(text(vm, args, 0))
	}
	if err != nil {
		return js.Undefined
	}
	if args.Len() > 2 {
		map[string]func(string){
			"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
			"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
		}[text(vm, args, 2)](text(vm, args, 3))
	}
	return stringArray(vm, u.Href(false), u.Protocol(), u.Username(), u.Password(), u.Host(), u.Hostname(), u.Port(),
		u.Pathname(), u.Search(), u.Hash())
}
