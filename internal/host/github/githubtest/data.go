package githubtest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/github"
)

// A record is a pull request as the server holds it.
type record struct {
	github.Pull
	updated time.Time
	failing string // a field
	failure queryError
}

var (
	withheld = queryError{Type: "FORBIDDEN", Message: "Resource not accessible"}
	spoiled  = queryError{Message: "Something went wrong while executing your query."}
)

func (s *Server) root() object {
	return object{"repository": resolver(func(arguments map[string]any) any {
		name := fmt.Sprint(arguments["owner"], "/", arguments["name"])
		if !strings.EqualFold(name, s.repository) {
			return queryError{Type: "NOT_FOUND", Message: fmt.Sprintf("Could not resolve to a Repository with the name '%s'.", name)}
		}
		return object{"id": fmt.Sprint("R_", s.generation), "ref": resolver(s.ref), "pullRequests": resolver(s.list), "pullRequest": resolver(s.one)}
	})}
}

func (s *Server) ref(arguments map[string]any) any {
	name := strings.TrimPrefix(fmt.Sprint(arguments["qualifiedName"]), "refs/heads/")
	if !slices.Contains(s.branches, name) {
		return nil
	}
	return object{"name": name}
}

func (s *Server) one(arguments map[string]any) any {
	number, _ := arguments["number"].(float64)
	if r := s.records[int(number)]; r != nil {
		return r.object()
	}
	return queryError{Type: "NOT_FOUND", Message: fmt.Sprintf("Could not resolve to a PullRequest with the number of %v.", number)}
}

func (s *Server) list(arguments map[string]any) any {
	if fmt.Sprint(arguments["states"]) != "[MERGED]" {
		return queryError{Message: "This server holds only merged pull requests"}
	}
	order, _ := arguments["orderBy"].(map[string]any)
	var items []item
	for _, r := range s.records {
		key := int64(r.Number)
		if order["field"] == "UPDATED_AT" {
			key += r.updated.Unix() << 24
		}
		if order["direction"] == "DESC" {
			key = -key
		}
		items = append(items, item{key, r.object})
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.key, b.key) })
	return paged(items, len(items), arguments)
}

// An item's key is its place in a list. A cursor holds one, so it outlasts changes to the list.
type item struct {
	key  int64
	node func() any
}

func paged(items []item, total int, arguments map[string]any) any {
	if after, given := arguments["after"].(string); given {
		text, _ := base64.StdEncoding.DecodeString(after)
		var key int64
		if _, err := fmt.Sscanf(string(text), "cursor:%d", &key); err != nil {
			return queryError{Type: "INVALID_CURSOR_ARGUMENTS", Message: fmt.Sprintf("`%s` is not a valid cursor.", after)}
		}
		items = slices.DeleteFunc(items, func(i item) bool { return i.key <= key })
	}
	first, _ := arguments["first"].(float64)
	info := object{"hasNextPage": len(items) > int(first), "endCursor": nil}
	nodes := []any{}
	for _, item := range items[:min(len(items), int(first))] {
		nodes = append(nodes, item.node())
		info["endCursor"] = base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "cursor:%d", item.key))
	}
	return object{"totalCount": total, "pageInfo": info, "nodes": nodes}
}

func connection(nodes []object, total int) resolver {
	return func(arguments map[string]any) any {
		var items []item
		for i, node := range nodes {
			items = append(items, item{int64(i), func() any { return node }})
		}
		return paged(items, max(total, len(nodes)), arguments)
	}
}

func (r *record) object() any {
	if r.failing == Whole {
		return r.failure
	}
	var commits, reviews, dismissals []object
	for _, c := range r.Commits {
		author := object{"name": c.Name, "email": c.Email, "user": unlessEmpty("login", c.Login)}
		commits = append(commits, object{"commit": object{"oid": c.ID, "message": c.Message, "authoredDate": moment(c.Authored), "author": author}})
	}
	for i, review := range r.Reviews {
		node := object{
			"id": fmt.Sprintf("PRR_%d_%d", r.Number, i), "state": review.State, "submittedAt": moment(review.Submitted),
			"commit": unlessEmpty("oid", review.Commit), "author": actor(review.Author),
		}
		if !review.Dismissed.IsZero() {
			node["state"] = "DISMISSED"
			dismissals = append(dismissals, object{
				"__typename": "ReviewDismissedEvent", "createdAt": moment(review.Dismissed), "previousReviewState": review.State, "review": node,
			})
		}
		reviews = append(reviews, node)
	}
	counted := len(reviews)
	if r.Incomplete {
		counted++
	}
	pull := object{
		"__typename": "PullRequest", "number": r.Number, "title": r.Title, "body": r.Body,
		"updatedAt": moment(r.updated), "mergedAt": moment(r.MergedAt), "author": actor(r.Author), "mergedBy": actor(r.MergedBy),
		"baseRefName": r.Base, "headRefName": r.Branch, "headRefOid": r.Head, "mergeCommit": unlessEmpty("oid", r.MergeCommit),
		"commits": connection(commits, r.CommitCount), "reviews": connection(reviews, counted), "timelineItems": connection(dismissals, 0),
	}
	if r.failing != "" {
		pull[r.failing] = r.failure
	}
	return pull
}

func actor(a *github.Actor) any {
	if a == nil {
		return nil
	}
	login := a.Login
	if a.Type == "Bot" {
		login = strings.TrimSuffix(login, "[bot]")
	}
	return object{"__typename": cmp.Or(a.Type, "User"), "login": login}
}

func unlessEmpty(field, value string) any {
	if value == "" {
		return nil
	}
	return object{field: value}
}

func moment(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}
