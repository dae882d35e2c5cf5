package catalogue

import (
	_ "embed" // the frameworks
	"slices"
	"sync"

	"github.com/writ/writ/internal/config"
)

// A Framework is a public list of risks or techniques.
type Framework struct {
	Name    string
	Entries []struct{ ID, Title string }
}

//go:embed frameworks.yaml
var frameworks []byte

// Frameworks returns those that classes are mapped to.
var Frameworks = sync.OnceValue(func() (all []Framework) {
	err := config.Decode("frameworks.yaml", frameworks, &all)
	return must(all, err)
})

// Mappings returns the entries of every framework that a class has.
func (a About) Mappings() []string {
	return slices.DeleteFunc(slices.Concat(a.OWASP, a.ATLAS, a.NIST), func(id string) bool { return id == None })
}
