package store

var (
	Scripts         = scripts
	ApplyMigrations = applyMigrations
)
