# One commit, one tag and one Go version give the same bytes. See docs/install.md.
version: 2
project_name: writ

before:
  hooks:
    - rm -rf build
    - env CGO_ENABLED=0 SOURCE_DATE_EPOCH={{ .CommitTimestamp }} TZ=UTC go run -trimpath ./tools/manual build/share
    - go mod vendor -o build/vendor # for the licences of what is linked in

builds:
  - &program
    id: writ
    binary: writ
    main: ./cmd/writ
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    # Go stamps the tag as the module's version, which is where `go install` puts it too.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *program, id: writ-hook, binary: writ-hook, main: ./cmd/writ-hook }
  - { <<: *program, id: writ-verify, binary: writ-verify, main: ./cmd/writ-verify }

archives:
  - ids: [writ]
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      # Builds go in as they finish, and files in the order of their names.
      - src: "dist/writ-{hook,verify}_{{ .Target }}/*"
        strip_parent: true
        info: { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
      - src: LICENSE
        info: &text { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" }
      - { src: "*.md", info: *text }
      - { src: docs, info: *text }
      - { src: build/share, dst: share, info: *text }
      - { src: "build/vendor/**/{LICEN[CS]E,COPYING,NOTICE,PATENTS}*", dst: licenses, info: *text }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
