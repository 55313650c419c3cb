package rules

// gap matches the blanks, if any, between two words of one value.
var gap = run(blank, "", 0, 3)

// space is a gap that is not empty, or one line break.
var space = alt(run(blank, "", 1, 3), seq(gap, opt(char("\r")), char("\n"), gap))

// edge holds where a value ends: no letter or digit follows, nor more of the same number.
var edge = when(func(s *scanner, i int) bool {
	next := s.at(i)
	if alnum.has(s.at(i-1)) && (alnum.has(next) || next == '@' && alnum.has(s.at(i+1))) {
		return false
	}
	return next != '.' || !digit.has(s.at(i-1)) || !digit.has(s.at(i+1))
})

// apart holds where a value starts that is not the tail of a code or of a longer number.
var apart = when(func(s *scanner, i int) bool {
	switch last := s.at(i - 1); last {
	case '.':
		return !digit.has(s.at(i - 2))
	case '-', '_':
		return !alnum.has(s.at(i - 2))
	default:
		return !alnum.has(last)
	}
})

// wordNext holds before a word, in either script.
var wordNext = when(func(s *scanner, i int) bool { return letter.has(s.at(i)) || s.isHan(i) })

// capital holds before a capital letter.
var capital = when(func(s *scanner, i int) bool { return upper.has(s.at(i)) })

// notAfter holds unless the word before, less blanks and a full stop, is one of a list.
func notAfter(list string) pattern {
	excluded := words(list)
	return when(func(s *scanner, i int) bool {
		for s.at(i-1) == ' ' || s.at(i-1) == '.' && letter.has(s.at(i-2)) {
			i--
		}
		end := i
		for letter.has(s.at(i - 1)) {
			i--
		}
		if i == end && s.isHan(i-hanSize) {
			i -= hanSize
		}
		return i == end || excluded.match(s, i) != end
	})
}

// hanSize is the length of a common Chinese character in UTF-8.
const hanSize = 3

// hasDigits returns a test for at least n digits.
func hasDigits(n int) func([]byte) bool {
	return func(text []byte) bool { return digit.count(text) >= n }
}
