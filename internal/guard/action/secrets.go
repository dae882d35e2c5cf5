package action

import (
	"path"
	"slices"
	"strings"
)

var (
	secretPlaces = places{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", ".docker/config.json",
		".config/gcloud", ".config/gh/hosts.yml", ".config/git/credentials", ".config/op", ".config/sops",
		".config/rclone", ".local/share/keyrings", "library/keychains",
		".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml",
		".codex/auth.json", ".gemini/oauth_creds.json", "etc/shadow", "etc/gshadow", "etc/ssl/private",
	}
	secretNames = []string{
		".env", ".envrc", ".dev.vars", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".git-credentials", ".npmrc", ".pypirc",
		".htpasswd", ".vault-token", ".s3cfg", ".boto", ".credentials.json", "credentials.json", "kubeconfig",
		"secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "service-account.json", "serviceaccount.json",
		".bash_history", ".zsh_history", ".psql_history", ".mysql_history",
	}
	secretPrefixes   = []string{".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
	secretExtensions = []string{".env", ".pem", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfvars", ".tfstate"}
	// A template shows which secrets are needed, and is meant to be read.
	publicExtensions = []string{".example", ".sample", ".template", ".dist", ".pub"}

	secretWords = []string{
		"TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASS", "PASSPHRASE", "KEY", "APIKEY", "PAT",
		"CREDENTIAL", "CREDENTIALS", "AUTH", "COOKIE", "DSN", "PGPASSWORD",
	}
	secretVariables = []string{"DATABASE_URL", "REDIS_URL", "MONGODB_URI", "MYSQL_PWD"}
)

// SecretPath reports whether a path's name marks it as a secret, or a folder of them.
func SecretPath(file string) bool {
	file = fold(file)
	name := path.Base(file)
	return secretName(name) || secretPlaces.cover(file) || name == "environ" && strings.HasPrefix(file, "/proc/")
}

func secretName(name string) bool {
	extension := path.Ext(name)
	if slices.Contains(publicExtensions, extension) {
		return false
	}
	return slices.Contains(secretNames, name) || slices.Contains(secretExtensions, extension) ||
		slices.ContainsFunc(secretPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// SecretVariable reports whether a variable's name suggests that it holds a secret.
func SecretVariable(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		if slices.Contains(secretWords, word) {
			return true
		}
	}
	return slices.Contains(secretVariables, name)
}
