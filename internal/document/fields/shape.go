package fields

import (
	"strings"
	"unicode"

	"sealbook/internal/entity"
)

// shapes holds a test of each type's look. The tests are loose on purpose: the
// field's name is the evidence, and they only tell its readings apart and keep
// "n/a" from being sealed as a price.
var shapes = map[string]func(string) bool{
	entity.Person:          isName,
	entity.Organization:    isName,
	entity.Location:        isName,
	entity.Address:         isFilled,
	entity.GeoCoordinate:   func(s string) bool { return isFigure(s) || strings.HasPrefix(s, "geo:") },
	entity.PhoneNumber:     func(s string) bool { return countDigits(s) >= 5 && !isEmail(s) },
	entity.EmailAddress:    isEmail,
	entity.URL:             isURL,
	entity.IPAddress:       func(s string) bool { return strings.Count(s, ".") == 3 || strings.Count(s, ":") >= 2 },
	entity.Money:           isAmount,
	entity.Quantity:        isFigure,
	entity.Percent:         isFigure,
	entity.DateTime:        isDate,
	entity.IBAN:            isIBAN,
	entity.BIC:             isBIC,
	entity.BankAccount:     func(s string) bool { return countDigits(s) >= 4 && isIdentifier(s) },
	entity.CreditCard:      func(s string) bool { return countDigits(s) >= 4 && isIdentifier(s) },
	entity.NationalID:      isIdentifier,
	entity.USSSN:           isIdentifier,
	entity.TaxID:           isTaxNumber,
	entity.CompanyID:       isIdentifier,
	entity.DocumentNumber:  isIdentifier,
	entity.ContainerNumber: isContainer,
	entity.GS1ID:           isGS1,
	entity.LicensePlate:    isIdentifier,
	entity.Credential:      isFilled,
	entity.Attachment:      isEncodedFile,
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func count(s string, is func(rune) bool) int {
	n := 0
	for _, r := range s {
		if is(r) {
			n++
		}
	}
	return n
}

func countDigits(s string) int { return count(s, unicode.IsDigit) }

// longestNumber is the length of the longest run of digits in s.
func longestNumber(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		if run++; !isDigit(s[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// isFilled reports whether s is more than a way to write "nothing here".
func isFilled(s string) bool {
	if len(s) <= len("not applicable") {
		for _, blank := range [...]string{"n/a", "n.a.", "#n/a", "none", "null", "nil", "unknown", "tbd", "tbc",
			"not applicable", "true", "false", "total", "subtotal", "grand total", "无", "暂无", "未知", "合计", "总计", "小计"} {
			if len(s) == len(blank) && strings.EqualFold(s, blank) {
				return false
			}
		}
	}
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func isName(s string) bool {
	return len(s) <= 300 && strings.ContainsFunc(s, unicode.IsLetter) && isFilled(s) && !isEmail(s) && !strings.Contains(s, "://")
}

// isProperName tells "Ann van Dijk" from "Hex bolt" and "Pump 40".
func isProperName(s string) bool {
	return isName(s) && countDigits(s) == 0 && !isLower(s[0]) && !isLower(s[strings.LastIndexByte(s, ' ')+1])
}

// isFigure accepts a number with at most a short unit or currency beside it.
func isFigure(s string) bool {
	return len(s) <= 48 && s != "" && s[0] != '#' && countDigits(s) > 0 && count(s, unicode.IsLetter) <= 8 && !isIBAN(s)
}

func isAmount(s string) bool {
	if isFigure(s) {
		return !strings.HasSuffix(s, "%")
	}
	return len(s) <= 90 && strings.ContainsAny(s, "壹贰叁肆伍陆柒捌玖拾一二三四五六七八九十") && strings.ContainsAny(s, "元圆万")
}

func isDate(s string) bool {
	return len(s) <= 48 && countDigits(s) >= 3 && count(s, unicode.IsLetter) <= 20
}

func isIdentifier(s string) bool {
	return len(s) <= 80 && countDigits(s) > 0 && count(s, unicode.IsLetter) <= 32 &&
		(strings.Count(s, " ") <= 1 || count(s, unicode.IsLower) <= 3)
}

// isTaxNumber tells a registration from an amount, since "VAT" heads both.
func isTaxNumber(s string) bool {
	digits := countDigits(s)
	return isIdentifier(s) && !isPrice(s) && (digits >= 8 || digits >= 5 && isUpper(s[0]) && !strings.ContainsAny(s, ".,"))
}

func isEmail(s string) bool {
	at := strings.IndexByte(s, '@')
	return at > 0 && strings.Contains(s[at:], ".") && !strings.Contains(s, " ")
}

func isURL(s string) bool {
	return !strings.Contains(s, " ") && (strings.Contains(s, "://") || strings.HasPrefix(s, "www."))
}

func isIBAN(s string) bool {
	return len(s) >= 15 && len(s) <= 42 && count(s[:2], unicode.IsLetter) == 2 && isDigit(s[2]) && isDigit(s[3])
}

func isBIC(s string) bool {
	return (len(s) == 8 || len(s) == 11) && count(s[:6], unicode.IsLetter) == 6
}

func isContainer(s string) bool {
	return len(s) >= 10 && len(s) <= 14 && count(s[:4], unicode.IsLetter) == 4 && countDigits(s) >= 6
}

// isGS1 accepts an EPC URI, a GS1 Digital Link, or a key with its check digit,
// but not GTIN-8: one in ten of all eight-digit numbers would pass.
func isGS1(s string) bool {
	if strings.HasPrefix(s, "urn:epc:") || strings.HasPrefix(s, "https://id.gs1.org/") {
		return true
	}
	if strings.HasPrefix(s, "http") {
		for _, key := range [...]string{"/00/", "/01/", "/253/", "/401/", "/402/", "/414/", "/417/", "/8003/", "/8004/"} {
			if _, rest, ok := strings.Cut(s, key); ok && longestNumber(rest) >= 7 {
				return true
			}
		}
		return false
	}
	if n := len(s); (n < 12 || n > 14) && n != 18 && n != 20 || longestNumber(s) != n {
		return false
	}
	sum := 0
	for i := range len(s) {
		sum += int(s[len(s)-1-i]-'0') * (1 + 2*(i%2))
	}
	return sum%10 == 0
}

// isEncodedFile accepts a data URI or a stretch of base64 too long to be a word.
func isEncodedFile(s string) bool {
	if strings.HasPrefix(s, "data:") && strings.Contains(s[:min(len(s), 128)], ";base64,") {
		return true
	}
	for line := range strings.Lines(s) {
		if strings.Trim(strings.TrimSpace(line), base64Alphabet) != "" {
			return false
		}
	}
	first := s[:min(len(s), 60)]
	return len(s) >= 64 && !strings.Contains(first, "\n") && strings.ToLower(first) != first && strings.ToUpper(s) != s
}

const (
	letters        = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base64Alphabet = letters + "0123456789+/="
)
