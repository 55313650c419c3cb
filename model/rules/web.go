package rules

import (
	"bytes"
	"net/netip"
	"strings"

	"sealbook/internal/entity"
)

func addWeb(g *grammar, _ *numerals, _ *dates) {
	g.rule(entity.URL, named, words("http:// https:// ftp:// ftps:// sftp:// s3:// www."), urlRest)
	// Without a scheme, only endings that no file name or run-on sentence has.
	ending := exact(`com org net edu gov io info biz cn uk de fr nl eu jp au ca ch hk tw sg ru br COM`)
	bareHost := hostName.where(func(host []byte) bool { return bytes.IndexByte(host, '.') > 1 })
	notInURN := when(func(s *scanner, i int) bool { return !bytes.HasSuffix(s.text[:i], []byte("urn:")) })
	g.rule(entity.URL, Likely, apart, notInURN, bareHost, when(func(s *scanner, i int) bool {
		return ending.match(s, bytes.LastIndexByte(s.text[:i], '.')+1) == i
	}), opt(before(char("/")), urlRest), edge)

	v4 := seq(digits(1, 3), repeat(3, 3, char("."), digits(1, 3)))
	group := run(hex, "", 1, 4)
	v6 := seq(alt(group, before(shape("::"))), repeat(1, 8, alt(shape("::"), seq(char(":"), before(group))), opt(alt(group, v4))))
	v6.first = append(v6.first, keyOf(":"))
	g.rule(entity.IPAddress, named, apart, notAfter(`version v ver release build firmware section clause`),
		alt(v4, v6.where(hasDigits(1))).where(isIP), opt(char("/"), between(8, 128, 3)), edge)
}

func isIP(text []byte) bool {
	_, err := netip.ParseAddr(string(text))
	return err == nil
}

// urlRest matches to the end of a URL, less the punctuation of the sentence around it.
var urlRest = pattern{match: func(s *scanner, i int) int {
	end, open := i, 0
	for k := i; ; k++ {
		switch b := s.at(k); {
		case b == '(' || b == '[':
			open++
		case (b == ')' || b == ']') && open > 0:
			open--
			end = k + 1
		case alnum.has(b) || strings.IndexByte("/=_#&%+~$-", b) >= 0:
			end = k + 1
		case strings.IndexByte(".,;:!?'@*", b) < 0, b == ',' && letter.has(s.at(k+1)) && bytes.IndexByte(s.text[i:k], '?') < 0:
			if end == i {
				return none
			}
			return end
		}
	}
}}

// hostName matches two or more labels, of which the last is letters.
var hostName = seq(run(alnum, "-", 1, 63), repeat(1, 8, char("."), run(alnum, "-", 1, 63))).where(func(host []byte) bool {
	top := host[bytes.LastIndexByte(host, '.')+1:]
	return len(top) >= 2 && letter.has(top[0])
})

// findEmail reads outwards from the @ at offset at, which spares trying every word as a mailbox.
func (s *scanner) findEmail(at int) {
	const longestMailbox = 64
	start := at
	for k := at - 1; k >= at-longestMailbox; k-- {
		if b := s.at(k); alnum.has(b) || b == '_' {
			start = k
		} else if strings.IndexByte(".+-'%", b) < 0 || b == '.' && s.at(k-1) == '.' {
			break
		}
	}
	if end := hostName.match(s, at+1); start < at && end != none {
		s.found = append(s.found, Match{entity.EmailAddress, start, end, proven})
	}
}
