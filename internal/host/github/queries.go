package github

import "time"

// pullsQuery is a page of whole pull requests, the latest changed first.
const pullsQuery = `query Pulls($owner: String!, $name: String!, $ref: String!, $pulls: Int!, $after: String,
    $items: Int!, $reviews: String, $commits: String, $dismissals: String) {
  repository(owner: $owner, name: $name) {
    id
    ref(qualifiedName: $ref) { name }
    pullRequests(states: [MERGED], orderBy: {field: UPDATED_AT, direction: DESC}, first: $pulls, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...pull }
    }
  }
}` + pullFragment

// pullQuery is one pull request, with each of its lists from a cursor of its own.
const pullQuery = `query Pull($owner: String!, $name: String!, $number: Int!,
    $items: Int!, $reviews: String, $commits: String, $dismissals: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) { ...pull }
  }
}` + pullFragment

// numbersQuery is a page of bare numbers, in an order that no change disturbs.
const numbersQuery = `query Numbers($owner: String!, $name: String!, $items: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: [MERGED], orderBy: {field: CREATED_AT, direction: ASC}, first: $items, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { number updatedAt }
    }
  }
}`

// A commit's co-authors are left to its message: asking for them would cost a point for each pull request.
const pullFragment = `
fragment pull on PullRequest {
  number title body updatedAt mergedAt baseRefName headRefName headRefOid
  mergeCommit { oid }
  author { __typename login }
  mergedBy { __typename login }
  commits(first: $items, after: $commits) {
    totalCount pageInfo { hasNextPage endCursor }
    nodes { commit { oid message authoredDate author { name email user { login } } } }
  }
  reviews(first: $items, after: $reviews) {
    totalCount pageInfo { hasNextPage endCursor }
    nodes { id state submittedAt commit { oid } author { __typename login } }
  }
  timelineItems(itemTypes: [REVIEW_DISMISSED_EVENT], first: $items, after: $dismissals) {
    totalCount pageInfo { hasNextPage endCursor }
    nodes { ... on ReviewDismissedEvent { createdAt previousReviewState review { id } } }
  }
}`

// The shapes of the answers. A null reads as the zero value.

type repositoryNode struct {
	ID    string         `json:"id"`
	Ref   *struct{}      `json:"ref"`
	Pulls page[pullNode] `json:"pullRequests"`
	Pull  *pullNode      `json:"pullRequest"`

	withheld bool // an error stands in place of Pull
}

type page[Node any] struct {
	Total *int `json:"totalCount"` // nil if the whole list was null
	Info  struct {
		More bool   `json:"hasNextPage"`
		End  string `json:"endCursor"`
	} `json:"pageInfo"`
	Nodes []*Node `json:"nodes"`
}

type pullNode struct {
	Number      int                 `json:"number"`
	Title       string              `json:"title"`
	Body        string              `json:"body"`
	Updated     time.Time           `json:"updatedAt"`
	Merged      time.Time           `json:"mergedAt"`
	Base        string              `json:"baseRefName"`
	Branch      string              `json:"headRefName"`
	Head        string              `json:"headRefOid"`
	MergeCommit objectNode          `json:"mergeCommit"`
	Author      *actorNode          `json:"author"`
	MergedBy    *actorNode          `json:"mergedBy"`
	Commits     page[commitNode]    `json:"commits"`
	Reviews     page[reviewNode]    `json:"reviews"`
	Dismissals  page[dismissalNode] `json:"timelineItems"`

	failed bool // GitHub reported an error in it
}

type objectNode struct {
	ID string `json:"oid"`
}

type actorNode struct {
	Type  string `json:"__typename"`
	Login string `json:"login"`
}

type commitNode struct {
	Commit struct {
		ID       string `json:"oid"`
		Message  string `json:"message"`
		Authored string `json:"authoredDate"` // its author may have put anything there
		Author   struct {
			Name  string    `json:"name"`
			Email string    `json:"email"`
			User  actorNode `json:"user"`
		} `json:"author"`
	} `json:"commit"`
}

type reviewNode struct {
	ID        string     `json:"id"`
	State     string     `json:"state"`
	Submitted time.Time  `json:"submittedAt"`
	Commit    objectNode `json:"commit"`
	Author    *actorNode `json:"author"`
}

type dismissalNode struct {
	Created  time.Time `json:"createdAt"`
	Previous string    `json:"previousReviewState"`
	Review   struct {
		ID string `json:"id"`
	} `json:"review"`
}
