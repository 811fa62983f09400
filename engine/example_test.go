package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/heapscope/heapscope/engine"
	"github.com/heapscope/heapscope/snapshot"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleEngine_Run() {
	e, err := engine.New(engine.Options{Stdout: os.Stdout})
	check(err)
	defer e.Close()

	var squares []int
	check(e.Run(context.Background(), "squares.js", `console.log('hello'); [1, 2, 3].map(n => n * n)`, &squares))
	fmt.Println(squares)
	// Output:
	// hello
	// [1 4 9]
}

func ExampleEngine_Call() {
	ctx := context.Background()
	e, err := engine.New(engine.Options{})
	check(err)
	defer e.Close()

	// The clock is virtual, so the hour takes no time.
	check(e.Run(ctx, "greet.js", `
		async function greet(user) {
			await new Promise(resolve => setTimeout(resolve, 3600_000));
			return 'Hello, ' + user.name;
		}`, nil))
	var greeting string
	check(e.Call(ctx, "greet", &greeting, map[string]string{"name": "Ada"}))
	fmt.Println(greeting)
	// Output: Hello, Ada
}

func ExampleEngine_Snapshot() {
	ctx := context.Background()
	e, err := engine.New(engine.Options{})
	check(err)
	defer e.Close()

	check(e.Run(ctx, "sessions.js", `
		class Session {}
		const sessions = [];
		setInterval(() => sessions.push(new Session()), 1000);`, nil))
	check(e.Advance(ctx, time.Minute+time.Second/2))
	g, err := e.Snapshot()
	check(err)

	count := 0
	for n := range snapshot.Node(g.NodeCount()) {
		if g.Types[n] == snapshot.Object && g.Name(n) == "Session" {
			count++
		}
	}
	fmt.Println(count, "sessions")
	// Output: 60 sessions
}
