package document

import (
	"sort"
	"strconv"
	"strings"

	"sealbook/internal/entity"
)

// Cut gives the range of Raw that holds e, and bytes that show placeholder there
// and keep the file valid. Entities that do not overlap get ranges that do not,
// ascending with Field and Start. An attachment's stand-in is empty.
func (rec *Record) Cut(e entity.Entity, placeholder string) (start, end int, standIn []byte) {
	start, end, text := rec.cutText(e, placeholder)
	return rec.rawOffset(start), rec.rawOffset(end), rec.encode(text)
}

func (rec *Record) cutText(e entity.Entity, placeholder string) (start, end int, standIn string) {
	p, value := rec.places[e.Field], rec.Fields[e.Field].Text
	from, to := rec.locate(p, e.Start, false), rec.locate(p, e.End, true)
	start, end = int(from.record), int(to.record)
	if e.Type != entity.Attachment || p.form == numberForm {
		standIn = replaceAny(placeholder, rec.reserved)
	}
	if (p.form == numberForm || p.form == cellForm) && isOnlySigns(value[:e.End]) {
		return int(p.start), int(p.start), "" // an entity after the signs takes them along
	}
	switch p.form {
	case numberForm:
		if strings.Trim(value[:e.Start], "-") == "" && e.End == len(value) {
			return int(p.start), end, `"` + standIn + `"`
		}
		// Only digits can stand inside a number.
		standIn = strings.Map(maskDigit, value[e.Start:e.End])
	case cellForm:
		// "-5" is a number to a spreadsheet, but "-[MONEY]" is a formula.
		if signs := strings.TrimSpace(value[:e.Start]); signs != "" && isOnlySigns(signs) {
			start = int(p.start)
		}
	case markupForm:
		standIn = closeMarkup(standIn, from.cdata, to.cdata, rec.text[end:])
	case commentForm:
		standIn = replaceAny(standIn, "-")
		if standIn == "" {
			standIn = " "
		}
	case elementNameForm:
		standIn = xmlName(placeholder)
	case attributeNameForm:
		standIn = xmlName(placeholder) + strconv.Itoa(e.Field)
	case fixedWidthForm:
		// The padding goes with the value's last entity, to give its placeholder room.
		if filled := len(strings.TrimRight(value, " ")); e.Start >= filled {
			return int(p.end), int(p.end), ""
		} else if e.End >= filled {
			end = int(p.end)
		}
		standIn = fitWidth(standIn, end-start)
	case countedForm:
		count := rec.text[p.start:start]
		return int(p.start), int(p.end), "0" + strings.TrimLeft(count, "0123456789")
	}
	return start, end, standIn
}

// locate finds an offset into a field in the record's text. Where markup of no
// width lies at that offset, a start comes after it and an end before it.
func (rec *Record) locate(p place, offset int, isEnd bool) anchor {
	anchors := rec.anchors[p.firstAnchor:p.endAnchor]
	i := sort.Search(len(anchors), func(i int) bool {
		return int(anchors[i].field) > offset || isEnd && int(anchors[i].field) == offset
	})
	if i < len(anchors) && int(anchors[i].field) == offset {
		return anchors[i]
	}
	at := anchor{record: p.start}
	if i > 0 {
		at = anchors[i-1]
	}
	at.record += int32(offset) - at.field
	return at
}

// closeMarkup leaves a CDATA section as open as the replaced text left it.
func closeMarkup(standIn string, wasOpen, isOpen bool, rest string) string {
	switch {
	case wasOpen && !isOpen:
		standIn += "]]>"
	case !wasOpen && isOpen:
		standIn += "<![CDATA["
	}
	if strings.HasPrefix(rest, "]>") || standIn == "" && strings.HasPrefix(rest, ">") {
		standIn += " " // or the brackets would join into "]]>"
	}
	return standIn
}

// xmlName writes a placeholder as a name: [PERSON_1] is _PERSON_1_.
func xmlName(placeholder string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return r
		}
		return '_'
	}, placeholder)
}

func replaceAny(s, chars string) string {
	if !strings.ContainsAny(s, chars) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(chars, r) {
			return ' '
		}
		return r
	}, s)
}

func isOnlySigns(s string) bool { return strings.TrimLeft(s, "=+-@ \t") == "" }

func maskDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return '9'
	}
	return r
}

// fitWidth pads s, or shortens it but for its closing bracket.
func fitWidth(s string, width int) string {
	if len(s) > width && width > 0 {
		s = strings.ToValidUTF8(s[:width-1], "") + strings.ToValidUTF8(s[len(s)-1:], "")
	}
	return s + strings.Repeat(" ", max(0, width-len(s)))
}
