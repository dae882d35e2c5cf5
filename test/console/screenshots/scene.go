package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/writ/writ/internal/writtest"
)

var before = map[string]string{
	"../.gitconfig": "[user]\nname = Operator\nemail = operator@example.com\n[init]\ndefaultBranch = main\n",
	"../plan.yaml": `id: discounts
goal: A discount code lowers the cart's total.
route: [Add the table of codes., Apply a code in total., Test unknown codes.]
scope: ["src/**"]
deferred: [{what: Codes that expire, paths: [src/expiry.py]}]
checks: [{name: tests, run: python3 -m unittest discover -s src}]
`,
	".gitignore":               "__pycache__/\n",
	".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    steps:\n      - run: python3 -m unittest discover -s src\n",
	".writ/rules/no-print.md":  "---\npaths: [\"src/**\"]\nforbid: ['print\\(']\n---\n# Log, and do not print\n",
	"src/cart.py":              "def total(prices):\n    return sum(prices)\n",
	"src/test_cart.py":         cartTest,
}

const cartTest = "import unittest\nimport cart\n\n\nclass Cart(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(cart.total([20, 80]), 100)\n"

var after = map[string]string{
	"src/cart.py":      "CODES = {\"TEN\": 10}\n\n\ndef total(prices, code=None):\n    print(code)\n    return sum(prices) * (100 - CODES.get(code, 0)) // 100\n",
	"src/test_cart.py": cartTest + "\n    def test_code(self):\n        self.assertEqual(cart.total([20, 80], \"TEN\"), 90)\n",
}

// A scene is a small repository with an approved plan.
type scene struct{ writtest.User }

func newScene(temp string) *scene {
	s := &scene{writtest.User{Home: filepath.Join(temp, "you"), Project: filepath.Join(temp, "you/shop"), Bin: filepath.Join(temp, "bin")}}
	s.Env = []string{"HOME=" + s.Home, "SHELL=/bin/bash", "PATH=" + s.Bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	check(writtest.Build(s.Bin, "./cmd/..."))
	s.write(before)
	git := must(exec.LookPath("git"))
	s.run(git, "init")
	s.run(git, "add", ".")
	s.run(git, "commit", "-m", "Add the cart")
	return s
}

// work leaves a change that passes its tests and breaks a standing rule.
func (s *scene) work() {
	s.run("writ", "outcome", "open", "../plan.yaml")
	s.run("writ", "outcome", "approve", "discounts")
	s.write(after)
	if out := s.Run("", "writ", "gate"); out.Exit != 1 {
		log.Panicf("the gate should find the print: %+v", out)
	}
}

// propose leaves two requests waiting. Neither is run.
func (s *scene) propose() {
	s.Propose("run-1", "1", `git push origin discounts && gh pr create --title "Add discount codes"`)
	s.Run(s.Payload("run-2", "1", "Edit", map[string]any{
		"file_path": filepath.Join(s.Project, ".github/workflows/ci.yml"), "old_string": "-s src", "new_string": "-s src || true",
	}), "writ-hook", "claude", "pre")
}

func (s *scene) write(files map[string]string) {
	for name, text := range files {
		path := filepath.Join(s.Project, name)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(text), 0o600))
	}
}

func (s *scene) run(program string, args ...string) string {
	out := s.Run("", program, args...)
	if out.Exit != 0 {
		log.Panicf("%s %v: %+v", program, args, out)
	}
	return out.Stdout
}
