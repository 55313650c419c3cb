package fields

import (
	"strings"
	"unicode/utf8"
)

// isCode guards the fields that should hold a code: what is skipped as
// structure is never redacted, and senders do put other things there.
func isCode(s string) bool {
	// Eight digits may be a date or an account.
	return !strings.Contains(s, " ") && isLabel(s) && (countDigits(s) < 8 || strings.Contains(s, ":"))
}

func isControl(s string) bool { return len(s) <= 20 && !strings.ContainsAny(s, "@ ") }

func isShortCode(s string) bool {
	for i := range len(s) {
		if i == 3 || !isUpper(s[i]) && !isDigit(s[i]) {
			return false
		}
	}
	return true
}

func isLabel(s string) bool {
	if len(s) > 400 || strings.Contains(s, "@") || utf8.RuneCountInString(s) != len(s) {
		return false
	}
	if !strings.Contains(s, " ") && (strings.HasPrefix(s, "urn:") || strings.HasPrefix(s, "http")) {
		return !isGS1(s)
	}
	return len(s) <= 80 && countDigits(s) <= 8
}
