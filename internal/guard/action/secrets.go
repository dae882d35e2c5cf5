package action

import (
	"path"
	"slices"
	"strings"
	"unicode"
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

	// A variable is secret if a word of its name is one of these, or ends in one of the endings.
	secretWords   = strings.Fields(`PASS KEY PAT AUTH COOKIE DSN JWT PSK CREDS BEARER PGPASS SSHPASS DBPASS`)
	secretEndings = strings.Fields(`TOKEN SECRET SECRETS PASSWORD PASSWD PASSPHRASE CREDENTIAL CREDENTIALS
		APIKEY SECRETKEY ACCESSKEY PRIVATEKEY PRIVKEY AUTHKEY SIGNINGKEY`)
	secretTails = strings.Fields(`DATABASE_URL DATABASE_URI DB_URL REDIS_URL MONGODB_URI MONGO_URI MONGO_URL POSTGRES_URL AMQP_URL
		CONNECTION_STRING WEBHOOK_URL MYSQL_PWD DB_PWD`)
	// toolchainPrefixes begin names that only look secret, and that tools break without.
	toolchainPrefixes = []string{"GIT_CONFIG_KEY_", "TIKTOKEN_"}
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
	name = upperSnake(name)
	if slices.ContainsFunc(toolchainPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return false
	}
	for word := range strings.SplitSeq(name, "_") {
		if word = strings.TrimRight(word, "0123456789"); slices.Contains(secretWords, word) || endsInAny(word, secretEndings) {
			return true
		}
	}
	return endsInAny(name, secretTails)
}

// upperSnake spells apiKey as API_KEY.
func upperSnake(name string) string {
	var snake strings.Builder
	var before rune
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(before) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToUpper(c))
		before = c
	}
	return snake.String()
}

func endsInAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}
