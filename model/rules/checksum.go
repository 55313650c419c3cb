package rules

import "strings"

// Each check ignores the blanks and marks in its text.

// alnumValue is 0 to 9 for a digit and 10 to 35 for a letter.
func alnumValue(b byte) int {
	if digit.has(b) {
		return int(b - '0')
	}
	return int(toLower(b)-'a') + 10
}

// fromRight sums weigh over the digits of text, numbering them from 0 at the right.
func fromRight(text []byte, weigh func(place, value int) int) int {
	sum, place := 0, 0
	for i := len(text) - 1; i >= 0; i-- {
		if digit.has(text[i]) {
			sum += weigh(place, int(text[i]-'0'))
			place++
		}
	}
	return sum
}

// passesLuhn is the check of ISO/IEC 7812, for payment cards.
func passesLuhn(text []byte) bool {
	return fromRight(text, func(place, value int) int {
		value <<= place % 2
		return value/10 + value%10
	})%10 == 0
}

// passesGS1 is the check of a GTIN, GLN or SSCC.
func passesGS1(text []byte) bool {
	return fromRight(text, func(place, value int) int { return value * (1 + place%2*2) })%10 == 0
}

// mod97 continues the remainder of ISO 7064 MOD 97-10 over text.
func mod97(remainder int, text []byte) int {
	for _, b := range text {
		if digit.has(b) {
			remainder = (remainder*10 + alnumValue(b)) % 97
		} else if letter.has(b) {
			remainder = (remainder*100 + alnumValue(b)) % 97
		}
	}
	return remainder
}

func passesIBAN(text []byte) bool { return mod97(mod97(0, text[4:]), text[:4]) == 1 }

func passesLEI(text []byte) bool { return mod97(0, text) == 1 }

// passesResidentID is the check of GB 11643, ISO 7064 MOD 11-2.
func passesResidentID(text []byte) bool {
	sum := 0
	for _, b := range text {
		if alnum.has(b) {
			sum = (sum*2 + min(alnumValue(b), 10)) % 11
		}
	}
	return sum == 1
}

// passesCreditCode is the check of GB 32100, for unified social credit codes.
func passesCreditCode(text []byte) bool {
	const alphabet = "0123456789ABCDEFGHJKLMNPQRTUWXY"
	sum, weight := 0, 1
	for i, b := range text {
		value := strings.IndexByte(alphabet, b)
		if value < 0 {
			return false
		}
		if i == len(text)-1 {
			weight = 1
		}
		sum, weight = sum+value*weight, weight*3%31
	}
	return sum%31 == 0
}

// passesContainer is the check of ISO 6346, in which letters count from 10 and skip the multiples of 11.
func passesContainer(text []byte) bool {
	sum, weight := 0, 1
	for _, b := range text[:len(text)-1] {
		if alnum.has(b) {
			value := alnumValue(b)
			if letter.has(b) {
				value += (value - 1) / 10
			}
			sum, weight = sum+value*weight, weight*2
		}
	}
	return sum%11%10 == alnumValue(text[len(text)-1])
}
