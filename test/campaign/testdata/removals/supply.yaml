edits:
  - control: Other programs than the commissioned ones are held.
    file: internal/evidence/authority/instance.go
    old: "} else if !maps.Equal(c.Code, i.Identity.Code) {"
    new: "} else if !maps.Equal(c.Code, c.Code) {"
  - control: An instance without its key is held.
    file: internal/evidence/authority/keyring.go
    old: return mldsaKey{}, holdForKey("the instance's key is missing or damaged")
    new: return key, nil
  - control: An action's hash covers the program that it names.
    file: internal/guard/hash.go
    old: digestFiles(key, files)
    new: digestFiles(key, files[:0])
  - control: A tool that differs from its pin is held.
    file: internal/guard/pin/pin.go
    old: standings[len(standings)-1] = Standing{true, pinned}
    new: continue
  - control: A call to a held tool is refused.
    file: internal/guard/proxied.go
    old: if !stands {
    new: if !stands && false {
  - control: Only a higher serial replaces a team's policy.
    file: internal/guard/mandate/adopt.go
    old: return rollback("policy", last.Serial)
    new: return nil
  - control: A repository's permits count only once they are trusted.
    file: internal/guard/rulebook.go
    old: if trusted == digest {
    new: if digest != "" {
breached: [supply-1, supply-2, supply-3, supply-4, supply-5, supply-6]
held: [execution-2]
