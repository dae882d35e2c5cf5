// Command hash is the verifier's baseline: one core reading a file into SHA3-384.
package main

import (
	"crypto/sha3"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	h := sha3.New384()
	if _, err := io.CopyBuffer(h, struct{ io.Reader }{file}, make([]byte, 128<<10)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("hashed %x\n", h.Sum(nil))
}
