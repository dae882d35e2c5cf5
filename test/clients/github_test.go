//go:build unix

package clients

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
	"github.com/writ/writ/internal/writtest"
)

const validateQueries = `
import { json } from "node:stream/consumers";
import { validate } from "@octokit/graphql-schema";
const queries = await json(process.stdin);
console.log(JSON.stringify(queries.map((query) => validate(query).join("\n"))));
`

// schemaErrors gives what GitHub's published schema has against each query.
func schemaErrors(t *testing.T, queries ...string) (found []string) {
	if _, err := os.Stat("node_modules/@octokit/graphql-schema"); err != nil {
		writtest.Missing(t, "GitHub's schema is not installed: npm install --ignore-scripts --prefix test/clients")
	}
	input, err := json.Marshal(queries)
	writtest.Must(t, err)
	node := exec.CommandContext(t.Context(), writtest.Need(t, "node"), "--input-type=module", "--eval", validateQueries)
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	writtest.Must(t, err)
	writtest.Must(t, json.Unmarshal(output, &found))
	if len(found) != len(queries) {
		t.Fatalf("%d of %d queries were validated", len(found), len(queries))
	}
	return found
}

// sentQueries gives the client's queries by name, as a server gets them.
func sentQueries(t *testing.T) map[string]string {
	server := githubtest.Serve(t, "octo/widgets", []string{"main"}, []github.Pull{{Number: 1, Incomplete: true}, {Number: 2}})
	server.Withhold(2, githubtest.Whole)
	client := github.Client{API: server.URL, Token: githubtest.Token, Sleep: server.Sleep}
	_, err := client.Merged(t.Context(), "octo/widgets", "main", func(github.Pull) {})
	writtest.Must(t, err)
	sent := map[string]string{}
	for _, request := range server.Log() {
		sent[request.Name] = request.Query
	}
	if names := slices.Sorted(maps.Keys(sent)); !slices.Equal(names, []string{"Numbers", "Pull", "Pulls"}) {
		t.Fatalf("the client sent %q", names)
	}
	return sent
}

func TestGitHubQueriesFitItsSchema(t *testing.T) {
	if found := strings.Join(schemaErrors(t, slices.Collect(maps.Values(sentQueries(t)))...), ""); found != "" {
		t.Fatal(found)
	}
}

func TestGitHubSchemaRefusesAWrongQuery(t *testing.T) {
	mistakes := []struct{ right, wrong, want string }{
		{"headRefOid", "headOid", `Cannot query field "headOid"`},
		{"UPDATED_AT", "MERGED_AT", `"MERGED_AT" does not exist`},
		{"$ref: String!", "$ref: Int!", `Variable "$ref" of type "Int!"`},
	}
	query := sentQueries(t)["Pulls"]
	var queries []string
	for _, mistake := range mistakes {
		queries = append(queries, strings.Replace(query, mistake.right, mistake.wrong, 1))
	}
	for i, found := range schemaErrors(t, queries...) {
		if !strings.Contains(found, mistakes[i].want) {
			t.Errorf("%s gives %q, want %q", mistakes[i].wrong, found, mistakes[i].want)
		}
	}
}
