// The probe adapter that test_protocol.py describes, on the Go helper.
package main

import (
	"errors"
	"fmt"
	"syscall"
	"time"

	"outvote"
)

func init() {
	fmt.Println("noise while loading")
}

func run(input []byte) ([]byte, error) {
	switch string(input) {
	case "refuse":
		return nil, errors.New("refused é")
	case "skip":
		return nil, fmt.Errorf("%w", outvote.Skip("skipped"))
	case "throw":
		panic("planted exception")
	case "print":
		fmt.Println("1 ok 00")
		syscall.Write(1, []byte("2 ok 00\n"))
	case "slow":
		time.Sleep(20 * time.Millisecond)
	case "hang":
		time.Sleep(10 * time.Minute)
	}
	return input, nil
}

func main() {
	var kept []byte
	outvote.Serve(outvote.Adapter{
		Run:     run,
		Init:    func() (string, error) { return "probe 1.0", nil },
		Compile: func(input []byte) ([]byte, error) { return append([]byte("compiled "), input...), nil },
		Calls: map[string]outvote.Handler{
			"set": func(value []byte) ([]byte, error) {
				kept = value
				return nil, nil
			},
			"get": func([]byte) ([]byte, error) { return kept, nil },
			"part": func(input []byte) ([]byte, error) {
				parts, err := outvote.Parts(input)
				return outvote.Unordered(parts["b"]), err
			},
		},
	})
}
