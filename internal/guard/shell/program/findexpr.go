package program

import (
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/guard/shell/value"
)

// A findPrimary is a test, option or action of find.
type findPrimary struct {
	arity  int // untilEnd for a command
	action bool
	// narrows is set on a test that leaves out part of a tree's substance.
	narrows bool
	// test is nil where names alone cannot tell.
	test func(arg value.Value, e value.Entry) value.Truth
}

const (
	untilEnd = -1
	// maxFindWords keeps the cost of judging one name small.
	maxFindWords = 512
)

var findPrimaries = byName(map[string]findPrimary{
	"-name":              {arity: 1, narrows: true, test: findName},
	"-iname":             {arity: 1, narrows: true, test: foldingCase(findName)},
	"-path -wholename":   {arity: 1, narrows: true, test: findPath},
	"-ipath -iwholename": {arity: 1, narrows: true, test: foldingCase(findPath)},
	"-type":              {arity: 1, test: findType},

	"-maxdepth -mindepth -regextype":                                   {arity: 1, test: always},
	"-true -depth -d -xdev -mount -noleaf -daystart -nowarn -quit":     {test: always},
	"-ignore_readdir_race -prune":                                      {test: always},
	"-empty -false -executable -readable -writable -nouser -nogroup":   {narrows: true},
	"-regex -iregex -lname -ilname -size -perm -links -inum -xtype":    {arity: 1, narrows: true},
	"-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -samefile": {arity: 1, narrows: true},
	"-user -group -uid -gid -fstype -anewer -cnewer -newerat -newerct": {arity: 1, narrows: true},

	"-print -print0 -ls -delete": {action: true, test: always},
	"-printf -fprint -fprint0":   {action: true, arity: 1, test: always},
	"-fls":                       {action: true, arity: 1, test: always},
	"-fprintf":                   {action: true, arity: 2, test: always},
	"-exec -execdir -ok -okdir":  {action: true, arity: untilEnd},
})

func always(value.Value, value.Entry) value.Truth { return value.Yes }

func findName(pattern value.Value, e value.Entry) value.Truth {
	return matches(pattern, path.Base(e.Path))
}

func findPath(pattern value.Value, e value.Entry) value.Truth { return matches(pattern, e.Path) }

func foldingCase(test func(value.Value, value.Entry) value.Truth) func(value.Value, value.Entry) value.Truth {
	return func(pattern value.Value, e value.Entry) value.Truth {
		pattern.Text, e.Path = strings.ToLower(pattern.Text), strings.ToLower(e.Path)
		return test(pattern, e)
	}
}

var findTypes = map[string]fs.FileMode{"f": 0, "d": fs.ModeDir, "l": fs.ModeSymlink}

func findType(letter value.Value, e value.Entry) value.Truth {
	if mode, listed := findTypes[letter.Text]; listed && letter.Known() {
		return value.Surely(e.Type == mode)
	}
	return value.Maybe
}

// A findNode is an operator and its operands, or a primary and its arguments.
type findNode struct {
	findPrimary
	name     string
	args     []value.Value
	operands []*findNode
}

// A findQuery is the expression of a find command.
type findQuery struct {
	root               *findNode
	actions            []*findNode
	minDepth, maxDepth int
	prunes             bool // -prune has no effect on a walk that goes depth first
	narrowed           bool

	run  *run
	rest []value.Value
}

func parseFind(r *run, args []value.Value) *findQuery {
	if len(args) > maxFindWords {
		r.doubt("the expression is too long to follow")
		args = args[:maxFindWords]
	}
	q := &findQuery{run: r, rest: args, maxDepth: math.MaxInt, prunes: true}
	if q.root = q.either(); len(q.rest) > 0 {
		r.doubtWord(q.rest[0])
	}
	if len(q.actions) == 0 {
		implied := &findNode{name: "-print", findPrimary: findPrimaries["-print"]}
		q.root, q.actions = &findNode{name: "-a", operands: []*findNode{q.root, implied}}, []*findNode{implied}
	}
	return q
}

func (q *findQuery) at(names ...string) bool { return len(q.rest) > 0 && isOneOf(q.rest[0], names) }

func (q *findQuery) accept(names ...string) bool {
	found := q.at(names...)
	if found {
		q.rest = q.rest[1:]
	}
	return found
}

func (q *findQuery) either() *findNode {
	node := &findNode{name: "-o", operands: []*findNode{q.both()}}
	for q.accept("-o", "-or") {
		node.operands = append(node.operands, q.both())
	}
	return node
}

func (q *findQuery) both() *findNode {
	node := &findNode{name: "-a"}
	for q.accept("-a", "-and"); len(q.rest) > 0 && !q.at("-o", "-or", ")"); q.accept("-a", "-and") {
		node.operands = append(node.operands, q.term(false))
	}
	return node
}

func (q *findQuery) term(negated bool) *findNode {
	switch {
	case q.accept("!", "-not"):
		return &findNode{name: "!", operands: []*findNode{q.term(!negated)}}
	case q.accept("("):
		defer q.accept(")")
		return q.either()
	case len(q.rest) == 0:
		return &findNode{}
	}
	node := q.primary()
	// Sparing a few names still leaves the rest to be lost.
	everyName := node.test != nil && len(node.args) == 1 && node.args[0].Is("*")
	rareType := node.name == "-type" && !isOneOf(node.args[0], []string{"f", "d"})
	q.narrowed = q.narrowed || !negated && (node.narrows && !everyName && !q.at("-prune") || rareType)
	return node
}

func (q *findQuery) primary() *findNode {
	word := q.rest[0]
	q.rest = q.rest[1:]
	primary, listed := findPrimaries[word.Text]
	if primary.arity == untilEnd {
		primary.arity = commandLength(q.rest)
	}
	if !listed || !word.Known() || primary.arity > len(q.rest) {
		q.run.doubtWord(word)
		return &findNode{findPrimary: findPrimary{narrows: true}}
	}
	node := &findNode{findPrimary: primary, name: word.Text, args: q.rest[:primary.arity]}
	q.rest = q.rest[primary.arity:]
	for _, arg := range node.args {
		// An unknown word in a command could be the semicolon that ends it.
		if arg.Splits || node.action && !arg.Known() {
			q.run.doubtWord(arg)
		}
	}
	if node.action {
		q.actions = append(q.actions, node)
	}
	q.option(node)
	return node
}

func (q *findQuery) option(node *findNode) {
	switch node.name {
	case "-depth", "-d", "-delete":
		q.prunes = false
	case "-maxdepth", "-mindepth":
		depth, err := strconv.Atoi(node.args[0].Text)
		switch {
		case err != nil || !node.args[0].Known():
			q.minDepth, q.maxDepth = 0, math.MaxInt
		case node.name == "-maxdepth":
			q.maxDepth = depth
		default:
			q.minDepth = depth
		}
	}
}

// commandLength counts the words of a command with its terminator, and is past the end without one.
func commandLength(args []value.Value) int {
	for i, arg := range args {
		if arg.Is(";") || arg.Is("+") && i > 0 && args[i-1].Is("{}") {
			return i + 1
		}
	}
	return len(args) + 1
}

// paths returns the paths for which an action would be taken.
func (q *findQuery) paths(dir string, roots []value.Value, act *findNode) value.Value {
	known, ok := texts(roots)
	if !ok {
		return value.Value{}
	}
	judge := func(e value.Entry) (value.Truth, bool) {
		j := findJudgement{entry: e, action: act}
		if e.Depth >= q.minDepth {
			j.evaluate(q.root, value.Yes)
		}
		return j.taken, e.Depth < q.maxDepth && (!j.pruned || !q.prunes)
	}
	listing := value.Listing{Dir: dir, Roots: known, Judge: judge, Whole: !q.narrowed, Nul: act.name == "-print0"}
	if strings.HasPrefix(act.name, "-print") {
		return listing.Value()
	}
	return value.Value{Form: value.Listed, Listing: &listing}
}

type findJudgement struct {
	entry  value.Entry
	action *findNode
	taken  value.Truth
	pruned bool
}

// evaluate gives the truth of a node that evaluation reaches with the given certainty.
func (j *findJudgement) evaluate(node *findNode, reached value.Truth) value.Truth {
	switch node.name {
	case "!":
		return j.evaluate(node.operands[0], reached).Not()
	case "-a":
		all := value.Yes
		for _, operand := range node.operands {
			all = min(all, j.evaluate(operand, min(reached, all)))
		}
		return all
	case "-o":
		some := value.No
		for _, operand := range node.operands {
			some = max(some, j.evaluate(operand, min(reached, some.Not())))
		}
		return some
	case "-prune":
		j.pruned = j.pruned || reached == value.Yes
	}
	if node == j.action {
		j.taken = reached
	}
	switch {
	case node.test == nil || reached == value.No:
		return value.Maybe
	case len(node.args) == 0:
		return value.Yes
	}
	return node.test(node.args[0], j.entry)
}
