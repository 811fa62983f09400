// Command engines runs a classic script on another pure-Go JavaScript engine, for the benchmark.
// It is a module of its own, so that heapscope does not depend on those engines.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/dop251/goja"
	"modernc.org/quickjs"
)

const console = "var console = { log: print };"

func main() {
	log.SetFlags(0)
	engines := map[string]func(source string) error{"goja": runGoja, "modernc": runModernc}
	if len(os.Args) != 3 || engines[os.Args[1]] == nil {
		log.Fatal("usage: engines goja|modernc SCRIPT")
	}
	source, err := os.ReadFile(os.Args[2])
	if err == nil {
		err = engines[os.Args[1]](console + string(source) + "\n;undefined")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printLine(text string) { fmt.Println(text) }

func runGoja(source string) error {
	vm := goja.New()
	if err := vm.Set("print", printLine); err != nil {
		return err
	}
	_, err := vm.RunString(source)
	return err
}

func runModernc(source string) error {
	vm, err := quickjs.NewVM()
	if err != nil {
		return err
	}
	if err := vm.RegisterFunc("print", printLine, false); err != nil {
		return err
	}
	_, err = vm.Eval(source, quickjs.EvalGlobal)
	return err
}
