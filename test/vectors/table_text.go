package vectors

import (
	"strings"
	"unicode/utf16"
)

const byteOrderMark = "\xef\xbb\xbf"

// textTable is what happens to a file on its way.
var textTable = table{"text", worked, []row{
	{"intact", ok, blank},
	{"empty", refused("truncated", atVersion), func(s *story) { s.rewrite(func(string) string { return "" }) }},
	{"cut-in-a-record", refused("truncated", atRecord(9)), func(s *story) {
		s.put(atRecord(9), s.read(atRecord(9))[:20])
		s.lines = s.lines[:s.lineOf[9]]
	}},
	{"cut-after-the-version", refused("truncated", atCheckpoint), func(s *story) { s.lines = s.seal().lines[:1] }},
	{"cut-after-the-commission", refused("truncated", atScope), func(s *story) { s.lines = s.seal().lines[:3] }},
	{"cut-before-the-claim", refused("truncated", atClaim), func(s *story) { s.put(atClaim) }},
	{"no-last-line-feed", refused("truncated", atClaim), edited(atClaim, "\n", "")},
	{"byte-order-mark", refused("converted-text", atVersion), edited(atVersion, "[", byteOrderMark+"[")},
	{"utf-16", refused("converted-text", atVersion), func(s *story) { s.rewrite(asUTF16) }},
	{"utf-16-mark-and-no-line-feed", refused("converted-text", atVersion), func(s *story) { s.rewrite(func(string) string { return "\xfe\xff" }) }},
	{"windows-line-ends", refused("converted-text", atVersion), func(s *story) { s.rewrite(asCRLF) }},
	{"one-windows-line-end", refused("converted-text", atRecord(6)), edited(atRecord(6), "\n", "\r\n")},
	{"byte-order-mark-on-a-record", refused("not-canonical", atRecord(6)), edited(atRecord(6), "{", byteOrderMark+"{")},
	{"empty-line", refused("not-canonical", atRecord(6)), edited(atRecord(6), "{", "\n{")},
	{"prose", refused("not-a-package", atVersion), func(s *story) { s.put(atVersion, "Dear auditor,\n") }},
	{"spaced-version", refused("not-a-package", atVersion), edited(atVersion, ",", ", ")},
	{"no-version", refused("not-a-package", atVersion), func(s *story) { s.put(atVersion) }},
	{"version-2", refused("unknown-version", atVersion), edited(atVersion, "1", "2")},
	{"version-with-more", refused("unknown-version", atVersion), edited(atVersion, "1", "1,0")},
	{"trailing-line-feed", refused("trailing-data", afterClaim), edited(atClaim, "\n", "\n\n")},
	{"second-claim", refused("trailing-data", afterClaim), func(s *story) { s.put(atClaim, s.read(atClaim), s.read(atClaim)) }},
}}

// edited is the story of one change to one line of a sealed package.
func edited(at place, old, with string) func(*story) {
	return func(s *story) { s.edit(at, old, with) }
}

func asCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func asUTF16(text string) string {
	converted := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		converted = append(converted, byte(unit), byte(unit>>8))
	}
	return string(converted)
}

var notCanonical = refused("not-canonical", atLast)

// spellingTable has records that are signed as they are spelt, so that the spelling is the only defect.
var spellingTable = table{"spelling", begun, []row{
	{"every-kind-of-value", ok, spelt(`"x":[null,true,false,0,-1,9007199254740991,-9007199254740991,"",[],{}]`)},
	{"every-escape", ok, spelt(`"x":"\"\\\b\f\n\r\t\u0000\u000b\u001f/<>&` + "\x7f\u0080\u2028\ufeff\ufffd\uffff\U0010ffff" + `"`)},
	{"names-in-order", ok, spelt(`"x":{"a":1,"a-":1,"a0":1,"a_":1,"aa":1,"constructor":1}`)},
	{"16-deep", ok, spelt(`"x":` + nested(15))},
	{"17-deep", notCanonical, spelt(`"x":` + nested(16))},
	{"100000-deep", notCanonical, spelt(`"x":` + nested(100_000))},
	{"space", notCanonical, spelt(`"x": 1`)},
	{"names-out-of-order", notCanonical, spelt(`"y":1,"x":1`)},
	{"repeated-name", notCanonical, spelt(`"type":"stop"`)},
	{"upper-case-name", notCanonical, spelt(`"xY":1`)},
	{"empty-name", notCanonical, spelt(`"x":{"":1}`)},
	{"prototype-name", notCanonical, spelt(`"x":{"__proto__":1}`)},
	{"name-with-a-line-feed", notCanonical, spelt(`"x\n":1`)},
	{"fraction", notCanonical, spelt(`"x":1.5`)},
	{"whole-fraction", notCanonical, spelt(`"x":1.0`)},
	{"exponent", notCanonical, spelt(`"x":1e3`)},
	{"minus-zero", notCanonical, spelt(`"x":-0`)},
	{"leading-zero", notCanonical, spelt(`"x":01`)},
	{"two-to-the-53", notCanonical, spelt(`"x":9007199254740992`)},
	{"minus-two-to-the-53", notCanonical, spelt(`"x":-9007199254740992`)},
	{"needless-escape", notCanonical, spelt(`"x":"\` + `u0041"`)},
	{"escaped-slash", notCanonical, spelt(`"x":"\/"`)},
	{"long-escape-for-a-short-one", notCanonical, spelt(`"x":"\u000a"`)},
	{"upper-case-escape", notCanonical, spelt(`"x":"\u001F"`)},
	{"lone-surrogate", notCanonical, spelt(`"x":"\ud800"`)},
	{"raw-tab", notCanonical, spelt("\"x\":\"\t\"")},
	{"not-utf-8", notCanonical, spelt("\"x\":\"\xff\"")},
	{"overlong-utf-8", notCanonical, spelt("\"x\":\"\xc0\xaf\"")},
	{"surrogate-in-utf-8", notCanonical, spelt("\"x\":\"\xed\xa0\x80\"")},
	{"two-values", notCanonical, spelt(`"x":1}{"y":1`)},
}}

// spelt adds a record that ends with these members, byte for byte.
func spelt(members string) func(*story) {
	return func(s *story) {
		s.stop()
		s.last().raw = strings.TrimSuffix(canonical(s.last().record), "}") + "," + members + "}"
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
