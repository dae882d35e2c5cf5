package sandbox

// Check tries a box against canaries. An error is an *UnavailableError.
func Check(program string) error {
	_, err := startEngine(Spec{Program: program})
	return err
}
