package program

import "github.com/writ/writ/internal/guard/shell/flags"

var tools = table{
	// JavaScript.
	"npm pnpm yarn": nodePackages,
	"bun":           scriptRunner(nodePackages),
	"npx pnpx bunx": tool{always: runsRest, flags: flags.List("-p= --package="), manifests: words("package.json")},
	"deno":          scriptRunner(tool{manifests: words("deno.json"), verbs: verbs{connects: "add, install, cache, upgrade", publishes: "publish", prompts: "repl"}}),

	// Python.
	"pip": tool{offline: words("--no-index"), verbs: verbs{connects: "install, download, wheel, index, search"}},
	"uv": tool{script: ".py", offline: words("--offline"), flags: flags.List("-p= --python= --with= --project= --directory= --extra= --group="), verbs: verbs{
		connects:  "add, sync, lock, pip install, pip sync, pip compile, tool install, tool run, python install, self update",
		publishes: "publish",
		runsRest:  "run, tool run",
	}},
	"uvx": tool{always: connects | runsRest, flags: flags.List("--from= --with= --python=")},
	"poetry pdm pipenv hatch pipx rye": tool{script: ".py", verbs: verbs{
		connects: "add, install, update, upgrade, lock, sync", publishes: "publish", runsRest: "run", prompts: "shell",
	}},
	"conda mamba micromamba": tool{flags: flags.List("-np= --name= --prefix="), verbs: verbs{
		connects: "install, create, update, search, env create, env update", runsRest: "run",
	}},
	"twine":        tool{verbs: verbs{uploads: "upload"}},
	"django-admin": tool{verbs: verbs{destroys: "flush, reset_db", prompts: "dbshell"}},

	// Other languages.
	"go": rule(goTool),
	"cargo": tool{offline: words("--offline --path"), verbs: verbs{
		connects: "add, install, update, fetch, search, login", publishes: "publish, yank, owner",
	}},
	"rustup":         tool{verbs: verbs{connects: "install, update, toolchain install, component add, target add"}},
	"gem":            tool{verbs: verbs{connects: "install, update, fetch", publishes: "push, yank"}},
	"bundle bundler": tool{offline: words("--local"), verbs: verbs{connects: "install, update, add", runsRest: "exec"}},
	"composer":       tool{manifests: words("composer.json"), verbs: verbs{connects: "install, update, require, create-project"}},
	"dotnet":         tool{verbs: verbs{connects: "restore, add package, tool install", publishes: "nuget push", destroys: "ef database drop"}},
	"mvn mvnw":       tool{manifests: words("pom.xml"), verbs: verbs{publishes: "deploy, * deploy"}},
	"gradle gradlew": tool{manifests: words("build.gradle build.gradle.kts"), verbs: verbs{publishes: "publish"}},

	// Task runners.
	"make gmake": tool{manifests: words("GNUmakefile makefile Makefile"), flags: flags.List("-CfIoW= --directory= --file= --makefile=")},
	"just":       tool{manifests: words("justfile Justfile"), flags: flags.List("-f= --justfile=")},
	"task":       tool{manifests: words("Taskfile.yml Taskfile.yaml")},

	// Databases.
	"rails rake": tool{manifests: words("Rakefile"), verbs: verbs{destroys: "db:drop, db:reset, db:purge, db:schema:load, db:migrate:reset", prompts: "console, c, dbconsole"}},
	"prisma":     tool{verbs: verbs{destroys: "migrate reset"}},
	"supabase":   tool{verbs: verbs{connects: "login, link, db pull", publishes: "db push, functions deploy, secrets set", destroys: "db reset"}},
	"alembic":    tool{verbs: verbs{destroys: "downgrade base"}},
	"flyway":     tool{verbs: verbs{destroys: "clean"}},

	// Containers and clouds.
	"docker podman nerdctl": tool{flags: flags.List("-fHp= --file= --host= --context= --project-name="), verbs: verbs{
		connects:  "pull, login, search, image pull, compose pull",
		publishes: "push, image push, compose push",
		destroys:  "system prune, volume prune, volume rm",
	}},
	"kubectl oc helm": tool{always: connects, flags: flags.List("-fn= --namespace= --context= --kubeconfig="), verbs: verbs{
		publishes:  "apply, create, delete, drain, edit, exec, patch, replace, rollout, scale, set, install, upgrade, uninstall, rollback",
		uploads:    "cp",
		destroys:   "delete, uninstall",
		staysLocal: "template, lint, completion, kustomize, config",
	}},
	"terraform tofu pulumi cdk": tool{verbs: verbs{
		connects: "init, plan, preview, refresh, import, output, state, diff", publishes: "apply, up, deploy, destroy", destroys: "destroy, state rm",
	}},
	"aws": tool{always: connects, flags: flags.List("--profile= --region= --output= --endpoint-url="), verbs: verbs{
		uploads:              "s3 cp, s3 sync, s3 mv, s3api put-object",
		publishes | destroys: "s3 rm, s3 rb, ec2 terminate-instances, rds delete-db-instance, cloudformation delete-stack",
		printsSecret:         "configure get, configure export-credentials, secretsmanager get-secret-value",
	}},
	"gcloud gsutil az rclone s3cmd": tool{always: connects, verbs: verbs{
		uploads:              "cp, copy, copyto, move, put, rcat, rsync, sync, storage cp, storage blob upload",
		publishes | destroys: "rm, purge, delete, * delete, * * delete",
		printsSecret:         "auth print-access-token, auth print-identity-token, account get-access-token",
	}},
	"gh glab": tool{always: connects, flags: flags.List("-R= --repo="), verbs: verbs{
		publishes:            "* create, * edit, * close, * merge, * comment, * review, * reopen, * fork, * set, * rerun, workflow run",
		uploads:              "gist create, gist edit, snippet create, release create, release upload, issue create, issue comment, pr create, pr comment, api",
		publishes | destroys: "* delete",
		printsSecret:         "auth token",
		printsDownload:       "api, gist view",
		staysLocal:           "auth token, completion, help",
	}},
	"vercel netlify fly flyctl heroku wrangler firebase railway serverless ansible ansible-playbook ngrok cloudflared": tool{always: connects, verbs: verbs{
		publishes: "deploy, publish", destroys: "destroy, apps destroy, apps:destroy, pg:reset", staysLocal: "dev, build",
	}},

	// Stores of secrets.
	"security":         tool{verbs: verbs{printsSecret: "find-generic-password, find-internet-password, dump-keychain, export"}},
	"pass secret-tool": tool{always: printsSecret},
	"op vault":         tool{always: connects, verbs: verbs{printsSecret: "read, item get, kv get"}},
}

var nodePackages = tool{
	flags:     flags.List("-CFw= --prefix= --cwd= --dir= --filter= --workspace= --registry="),
	offline:   words("--offline"),
	manifests: words("package.json"),
	verbs: verbs{
		connects:  "install, i, ci, add, update, up, upgrade, audit, outdated, view, info, search, login, whoami, create, dlx, global add",
		publishes: "publish, unpublish, deprecate, dist-tag, owner",
		runsRest:  "exec, x, dlx",
	},
}

var goCommand = tool{
	flags: flags.List("-C="),
	verbs: verbs{connects: "get, mod download"},
}

var administration = table{
	"apt apt-get aptitude dnf yum zypper apk snap": tool{flags: flags.List("-ot="), verbs: verbs{
		connects | needsPrivilege: "install, reinstall, add, update, upgrade, dist-upgrade, full-upgrade, refresh",
		needsPrivilege:            "remove, purge, autoremove, del",
		connects:                  "download, source",
	}},
	"pacman": tool{always: connects | needsPrivilege},
	"brew":   tool{verbs: verbs{connects: "install, reinstall, update, upgrade, tap, fetch, search"}},

	`shutdown reboot halt poweroff useradd userdel usermod adduser deluser groupadd passwd chpasswd chsh visudo umount swapoff
	iptables ip6tables nft ufw modprobe insmod rmmod setcap setenforce update-alternatives`: tool{always: needsPrivilege},

	"mount":            tool{verbs: verbs{needsPrivilege: "*"}},
	"crontab at batch": rule(crontab),

	"mkfs mke2fs mkswap mkntfs mkdosfs newfs blkdiscard": formatter{},

	"fdisk sfdisk gdisk sgdisk cfdisk parted": formatter{looks: words("-l --list -p --print print -d --dump")},
	"wipefs":     formatter{needs: words("-a -af -fa --all -o --offset")},
	"cryptsetup": formatter{needs: words("luksFormat erase luksErase")},
	"nvme":       formatter{needs: words("format sanitize")},
	"badblocks":  formatter{needs: words("-w -wsv -svw")},
	"diskutil":   formatter{needs: words("eraseDisk eraseVolume zeroDisk randomDisk secureErase partitionDisk reformat")},
}
