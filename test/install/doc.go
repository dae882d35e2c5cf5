// Package install tests what is handed to other repositories: the workflow that checks their pull requests.
package install
