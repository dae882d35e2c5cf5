// Package mcp tests `writ mcp` from the built programs, with real and scripted servers.
package mcp
