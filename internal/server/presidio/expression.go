package presidio

import (
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	// maxExpressionBytes bounds the regular expressions of one request together.
	maxExpressionBytes = 256 << 10
	// A request's expressions together get matchTime, and as much again for each matchTimeBytes of text.
	matchTime      = time.Second
	matchTimeBytes = 1 << 20

	errSlowExpression RequestError = "the request's regular expressions took too long; look for nested repetition"
)

// The flags of Python's re module, which requests give by number.
var pythonFlags = map[int]regexp2.RegexOptions{
	2: regexp2.IgnoreCase, 8: regexp2.Multiline, 16: regexp2.Singleline, 64: regexp2.IgnorePatternWhitespace,
}

const defaultFlags = 2 | 8 | 16

// expressions holds what the regular expressions of one request share.
// Clients write them for Python, with look-around and Unicode classes, which
// package regexp lacks. An engine that has those can backtrack without end, so it runs against a clock.
type expressions struct {
	options  regexp2.RegexOptions
	bytes    int
	budget   time.Duration
	deadline time.Time
}

func newExpressions(req *AnalyzeRequest) *expressions {
	set := &expressions{budget: matchTime}
	for _, text := range req.Text.Values {
		set.budget += matchTime * time.Duration(len(text)) / matchTimeBytes
	}
	flags := defaultFlags
	if req.RegexFlags != nil {
		flags = *req.RegexFlags
	}
	for flag, option := range pythonFlags {
		if flags&flag != 0 {
			set.options |= option
		}
	}
	return set
}

func (set *expressions) startClock() { set.deadline = time.Now().Add(set.budget) }

type expression struct {
	set   *expressions
	regex *regexp2.Regexp
}

// compile drops the engine's errors, as find does: they quote the expression or the text.
func (set *expressions) compile(source string) (*expression, error) {
	if set.bytes += len(source); set.bytes > maxExpressionBytes {
		return nil, faultf("the regular expressions are over the limit of %d KiB", maxExpressionBytes>>10)
	}
	// The clock bounds backtracking. The engine's own limit would refuse a long match of a repeated group.
	regex, err := regexp2.Compile(strings.ReplaceAll(source, "(?P<", "(?<"), set.options, regexp2.OptionMaxBacktrackingStackSize(-1))
	if err != nil || source == "" {
		return nil, RequestError("the regular expression is missing or malformed")
	}
	return &expression{set, regex}, nil
}

// find returns the match that follows previous, the first one if that is nil, or nil if there is none.
func (e *expression) find(text []rune, previous *regexp2.Match) (m *regexp2.Match, err error) {
	if e.regex.MatchTimeout = time.Until(e.set.deadline); e.regex.MatchTimeout <= 0 {
		return nil, errSlowExpression
	}
	if previous == nil {
		m, err = e.regex.FindRunesMatch(text)
	} else {
		m, err = e.regex.FindNextMatch(previous)
	}
	if err != nil {
		return nil, errSlowExpression
	}
	return m, nil
}
