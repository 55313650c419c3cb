package rules

import (
	"bytes"
	"strings"

	"sealbook/internal/entity"
)

func addCredentials(g *grammar, _ *numerals, _ *dates) {
	base64URL := run(alnum, "-_", 8, 8000)
	token := run(alnum, "-_.+/=", 16, 4000).trimmed(".").where(isRandom)
	g.rule(entity.Credential, proven, apart, alt(
		seq(prefixes(`AKIA ASIA`), run(upper|digit, "", 16, 16)),
		seq(prefixes(`sk- sk_live_ sk_test_ rk_live_ pk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- xapp-
			AIza ya29. SG. sq0atp- sq0csp- shpat_ npm_ pypi- hf_ dop_v1_ LTAI AKID`), token),
		seq(prefixes(`eyJ`), base64URL, char("."), base64URL, char("."), run(alnum, "-_", 0, 8000)),
		seq(exact(`$2a$ $2b$ $2y$ $argon2id$`), run(alnum, "./$=,+", 20, 200).trimmed(".,")),
		privateKey,
	))
	// A connection string that holds a password.
	g.rule(entity.Credential, proven, words(`postgres:// postgresql:// mysql:// mongodb:// mongodb+srv:// redis:// rediss:// amqp:// amqps://`),
		urlRest.where(func(text []byte) bool { return bytes.IndexByte(text, '@') > 0 }))

	g.cue(entity.Credential, words(`api~key api_key api-key apikey access~key access_key secret~key secret_key private~key license~key
		token secret bearer basic 密钥 密鑰 令牌`), run(alnum, "-_.+/=", 8, 4000).trimmed(".").where(isRandom))
	g.cue(entity.Credential, words(`pin cvv cvv2 cvc otp passcode security~code verification~code 验证码 驗證碼`), digits(3, 8))
	g.secret(words(`password passwd pwd passphrase passwort mot~de~passe 密码 密碼 口令`))
}

// secret adds the rule for passwords. They can start with any mark, so the usual link would eat into them.
func (g *grammar) secret(lead pattern) {
	assigned := seq(run(blank, "*\"'", 0, 4), alt(char(":="), words(`为 為 是`)), opt(shape("** ")), gap)
	told := seq(gap, opt(words(`is was`), gap))
	g.addCue(cue{typ: entity.Credential, lead: seq(lead, assigned), value: password(false), bare: true})
	g.addCue(cue{typ: entity.Credential, lead: seq(lead, not(assigned), told), value: password(true), bare: true})
}

// password matches up to the next blank or closing quote. If odd is set, the value must not be a plain word.
func password(odd bool) pattern {
	return pattern{match: func(s *scanner, i int) int {
		const shortest, longest = 4, 128
		end := i
		for end-i < longest && s.at(end) > ' ' && s.at(end) < 0x80 && strings.IndexByte("\"'`<", s.at(end)) < 0 {
			end++
		}
		end = i + len(bytes.TrimRight(s.text[i:end], ".,;"))
		if end-i < shortest || odd && (isWord(s.text[i:end]) || s.at(i) == '_') {
			return none
		}
		return end
	}}
}

// isWord allows for hyphens and one mark of the sentence.
func isWord(text []byte) bool {
	return letter.count(text)+bytes.Count(text, []byte("-")) >= len(text)-1 && !isRandom(text)
}

// isRandom tells a generated key from words: it has a digit, or capitals scattered through it.
func isRandom(text []byte) bool {
	return digit.count(text) > 0 && letter.count(text) > 0 || upper.count(text) >= 4 && lower.count(text) >= 4
}

// prefixes matches one of a list of strings, which unlike a phrase may end inside a word.
func prefixes(list string) pattern {
	all := strings.Fields(list)
	return pattern{first: []key{anyCode}, match: func(s *scanner, i int) int {
		for _, prefix := range all {
			if s.at(i) == prefix[0] && bytes.HasPrefix(s.text[i:], []byte(prefix)) {
				return i + len(prefix)
			}
		}
		return none
	}}
}

// privateKey matches a PEM block to its end line, or to the end of its data if it was cut short.
var privateKey = seq(
	exact(`-----BEGIN`),
	run(upper|blank, "", 1, 40).where(func(kind []byte) bool { return bytes.Contains(kind, []byte("PRIVATE KEY")) }),
	shape("-----"),
	repeat(0, 400, not(shape("-----")), alt(run(alnum|white, "+/=:,\\", 1, 1<<16), char("-"))),
	opt(exact(`-----END`), run(upper|blank, "", 1, 40), shape("-----")),
)
