// Package hub tests the team's hub with many machines, against a real PostgreSQL: first in one process, and then from the built programs.
package hub
