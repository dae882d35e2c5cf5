// Package clients tests Writ under the real, pinned coding agents. Install them
// with `npm install --ignore-scripts --prefix test/clients`.
package clients
