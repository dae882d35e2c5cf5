package source_test

import (
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/source"
)

// In each, YES is code and NO is not.
var lexed = [][2]string{
	{"a.go", "YES // NO\n/* NO\nNO */ YES \"NO\\\"NO\" '\"' YES `NO\\` YES // NO\r NO"},
	{"a.py", "YES # NO\n'''NO\n'NO''' YES r'NO\\'' f\"NO{{NO}}{YES['NO']:#x}NO\" YES # NO\rYES"},
	{"a.ts", "`NO${YES(`NO${YES}`, {a: YES})}NO` /YES/ YES; x = /NO['/]/; YES; i++ / YES / 2 // NO\u2028YES"},
	{"a.tsx", "<p>Don't {YES}</p>\nYES('NO', <a>http://host</a>, YES)"},
	{"a.rs", "fn f<'a>(x: &'a YES) { '\"'; YES; r#\"NO\"NO\"#; /* /* NO */ NO */ YES }"},
}

func TestOnlyCodeIsLeftInView(t *testing.T) {
	for _, c := range lexed {
		f := source.Read(c[0], []byte(c[1]))
		if strings.Contains(f.Code, "NO") || strings.Count(f.Code, "YES") != strings.Count(c[1], "YES") || f.Unclosed {
			t.Errorf("%s: %q", c[0], f.Code)
		}
	}
}

func TestImports(t *testing.T) {
	for _, c := range [][3]string{
		{"a.go", "package a\n// import \"no\"\nimport (\n_ \"x/\\x79\"\nz `z`\n)", "x/y z"},
		{"a.py", "import a.b as c, d # import no\n'import no'\nif x: from e import (f,\n g as h,\n)\nfrom . import i; from ..j import *\nfrom k \\\n import l", "a.b d e.f e.g .i ..j k.l"},
		{"a.py", "importlib.import_module('a.b')\n__import__(\"c\")\nimport_module('..d', package='e.f')\nimport_module(name)", "a.b c e.d"},
		{"a.ts", "import {\na} from 'a'\nimport 'b'\nexport * from \"c\"\nrequire ( 'd' )\nawait import(/* x */ `e`)\n// import 'no'\n\"require('no')\"\nArray.from('no')", "a b c d e"},
		{"a.rs", "pub use a::{b as x, c::{self, d}};\nuse e::*; // use no;\nextern crate f;", "a::b a::c a::c::d e f"},
	} {
		imports, err := source.Read(c[0], []byte(c[1])).Imports()
		var modules []string
		for _, i := range imports {
			modules = append(modules, i.Module)
		}
		if got := strings.Join(modules, " "); err != nil || got != c[2] {
			t.Errorf("%q: got %q, %v", c[1], got, err)
		}
	}
	for _, c := range [][2]string{{"a.go", "import x"}, {"a.py", "from a import (b"}, {"a.js", "`\nrequire('a')"}, {"a.js", `require("\x66s")`}, {"A.java", "import a;"}} {
		if _, err := source.Read(c[0], []byte(c[1])).Imports(); err == nil {
			t.Errorf("%q was taken as read", c[1])
		}
	}
}

func TestAMentionIsNoDeclaration(t *testing.T) {
	for _, c := range []struct{ path, text, declared, not string }{
		{"a.go", "package a\n// func No()\ntype T[X any] struct{ F int }\nfunc (t *T[X]) M() { Local := Used() }\nconst (\nC = \"S\"\n)", "T T.F T.M M C", "No Local Used S U.M F"},
		{"a.py", "from x import Used\nV: int = 1\nclass T:\n    '''\ndef No(): 0\n'''\n    async def m(self):\n        local = f(\n  key=1)\ndef g(): pass", "V T T.m m g", "Used No local key T.g f"},
		{"a.ts", "import {type Used} from 'x'\nexport class T { f = 1\n async m(a = g()): Promise<void> { h() } }\nexport type U = 1\nconst c = 'function No'", "T T.m T.f U c", "Used No g h T.c"},
		{"a.rs", "struct T; impl Tr for T { fn m() { used() } } // fn no()", "T T.m m", "used no"},
	} {
		for want, symbols := range map[bool]string{true: c.declared, false: c.not} {
			for symbol := range strings.FieldsSeq(symbols) {
				if got, err := source.Read(c.path, []byte(c.text)).Declares(symbol); got != want || err != nil {
					t.Errorf("%s declares %s: got %v, %v", c.path, symbol, got, err)
				}
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range lexed {
		f.Add(c[1])
	}
	f.Add("from . import (a,\nb)\nimport_module('.a', 'b')\nuse a::{b, c};require('a')\nclass A:\n def b(): 0")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.go", "a.py", "a.js", "a.rs", "a.c"} {
			file := source.Read(path, []byte(text))
			if len(file.Bare) != len(file.Text) || len(file.Code) != len(file.Text) {
				t.Fatalf("%s: the views differ in length", path)
			}
			for i := range len(file.Text) {
				if c := file.Code[i]; c != file.Text[i] && (c != ' ' || file.Text[i] == '\n') || c != ' ' && c != file.Bare[i] {
					t.Fatalf("%s: the views disagree at %d", path, i)
				}
			}
			_, _ = file.Imports()
			_, _ = file.Declares("A.b")
		}
	})
}
