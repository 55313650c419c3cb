// Package scripttest holds the commands that the tests' scripts share.
package scripttest

import (
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
)

// Exits runs a program and checks its exit code: exits 3 sealbook open x.sealed
func Exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != args[0] && got != "exit status "+args[0] {
		ts.Fatalf("want exit code %s, got %s", args[0], got)
	}
}

// Field puts the first group of a match in the last command's output into a variable: field NAME REGEXP
func Field(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
