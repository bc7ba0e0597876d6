// Package outvote makes an outvote adapter out of one function. Copy this file into a folder of
// your module; it needs only the standard library.
//
//	func main() {
//		outvote.Serve(outvote.Adapter{Run: func(input []byte) ([]byte, error) {
//			number, err := strconv.Atoi(string(input))
//			return []byte(strconv.Itoa(number)), err
//		}})
//	}
//
// The adapter speaks hex or binary framing on a pipe, whichever it is sent. With coverage.go beside
// this file, a build with coverage lets a finding name its suspects.
//
// Importing this package points standard output at standard error, so that nothing printed
// afterwards, by Go or by C, can be taken for a reply.
package outvote

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// A Handler answers one request: `ok` with the value, `skip` if the error is or wraps a Skip, and
// `error` for any other error. A panic is a crash. Handlers are called one at a time, on the
// goroutine that called Serve, and may keep the payload.
type Handler func(payload []byte) ([]byte, error)

// Skip is the error for what is not supported, or past a resource limit.
type Skip string

func (reason Skip) Error() string { return string(reason) }

// An Adapter holds the functions that answer requests. Only Run is required.
type Adapter struct {
	Run Handler
	// Init runs once, first, and may give a version. An error means that the adapter cannot start.
	Init    func() (version string, err error)
	Compile Handler
	// Calls holds the named operations. Each is given its argument.
	Calls map[string]Handler
}

// Parts gives the parts of a case by name. Its error is a Skip.
func Parts(input []byte) (map[string][]byte, error) {
	sections := bytes.Split(bytes.TrimSuffix(input, []byte("\n")), []byte("\n#part "))
	if string(sections[0]) != "#outvote parts" {
		return nil, Skip("the input has no parts")
	}
	parts := map[string][]byte{}
	for _, section := range sections[1:] {
		heading, text, _ := bytes.Cut(section, []byte("\n"))
		name, _, isHex := bytes.Cut(heading, []byte(" "))
		if isHex {
			var err error
			if text, err = hex.DecodeString(string(text)); err != nil {
				return nil, Skip(err.Error())
			}
		}
		parts[string(name)] = text
	}
	return parts, nil
}

// Unordered marks a value whose order the spec leaves open for this input.
func Unordered(value []byte) []byte {
	return append([]byte("#outvote unordered\n"), value...)
}

// Serve answers requests until the input ends.
func Serve(adapter Adapter) {
	output := &replyWriter{buffer: bufio.NewWriterSize(protocolOutput, bufferSize)}
	defer func() {
		cause := recover()
		output.flush()
		if cause != nil {
			// The cause comes last, since it is the end of a long log that is kept.
			fmt.Fprintf(os.Stderr, "%s\npanic: %v\n", debug.Stack(), cause)
			os.Exit(2)
		}
	}()
	input := bufio.NewReaderSize(flushingReader{protocolInput, output}, bufferSize)
	if err := serve(adapter, input, output); err != io.EOF {
		panic(fmt.Errorf("cannot read a request: %w", err))
	}
}

const (
	verbInit = iota
	verbNop
	verbCompile
	verbRun
	verbCall
	verbCover
	verbSource
	verbUnknown
)

const (
	statusOK = iota
	statusError
	statusSkip
)

const (
	bufferSize = 1 << 16
	headerSize = 12
	// Replies are gathered, since a write for each would cost more than most cases do. None waits
	// longer than this, so that a slow case never makes an earlier one look late.
	flushInterval = 2 * time.Millisecond
)

var (
	verbWords   = []string{"init", "nop", "compile", "run", "call", "cover", "source"}
	statusWords = []string{"ok", "error", "skip"}

	// coverage.go sets these.
	cover  func(run func()) ([]byte, error)
	source Handler

	// An implementation that reads standard input must not eat the requests.
	protocolInput  = takeOver(syscall.Stdin, must(os.Open(os.DevNull)))
	protocolOutput = takeOver(syscall.Stdout, os.Stderr)
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

// takeOver returns what a standard descriptor was, and makes it a copy of standIn.
func takeOver(descriptor int, standIn *os.File) *os.File {
	private := must(syscall.Dup(descriptor))
	syscall.CloseOnExec(private)
	if err := syscall.Dup3(int(standIn.Fd()), descriptor, 0); err != nil {
		panic(err)
	}
	return os.NewFile(uintptr(private), "outvote")
}

// A frame is a request, whose code is the verb, or a reply, whose code is the status.
type frame struct {
	id, code uint32
	payload  []byte
}

func serve(adapter Adapter, input *bufio.Reader, output *replyWriter) error {
	start, err := input.Peek(6)
	if err != nil {
		return err
	}
	// The sixth byte is the second of a binary verb; no hex line holds a NUL.
	read, write := readHex, writeHex
	if start[5] == 0 {
		read, write = readBinary, writeBinary
	}
	for {
		request, err := read(input)
		if err != nil {
			return err
		}
		output.send(write, adapter.reply(request))
	}
}

func (adapter Adapter) reply(request frame) frame {
	value, err := adapter.dispatch(request.code, request.payload)
	if err == nil {
		return frame{request.id, statusOK, value}
	}
	if errors.As(err, new(Skip)) {
		return frame{request.id, statusSkip, []byte(err.Error())}
	}
	return frame{request.id, statusError, []byte(err.Error())}
}

func (adapter Adapter) dispatch(verb uint32, payload []byte) ([]byte, error) {
	switch {
	case verb == verbRun:
		return adapter.Run(payload)
	case verb == verbNop:
		return nil, nil
	case verb == verbInit && adapter.Init != nil:
		version, err := adapter.Init()
		return []byte(version), err
	case verb == verbCompile && adapter.Compile != nil:
		return adapter.Compile(payload)
	case verb == verbCover && cover != nil:
		return cover(func() { adapter.Run(payload) })
	case verb == verbSource && source != nil:
		return source(payload)
	case verb == verbCall:
		name, argument, _ := bytes.Cut(payload, []byte(" "))
		if handler := adapter.Calls[string(name)]; handler != nil {
			return handler(argument)
		}
		return nil, Skip("no call named " + string(name))
	}
	return nil, Skip("")
}

func readBinary(input *bufio.Reader) (frame, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(input, header[:]); err != nil {
		return frame{}, err
	}
	request := frame{
		id:      binary.LittleEndian.Uint32(header[0:]),
		code:    binary.LittleEndian.Uint32(header[4:]),
		payload: make([]byte, binary.LittleEndian.Uint32(header[8:])),
	}
	_, err := io.ReadFull(input, request.payload)
	return request, err
}

func writeBinary(output io.Writer, reply frame) {
	var header [headerSize]byte
	binary.LittleEndian.PutUint32(header[0:], reply.id)
	binary.LittleEndian.PutUint32(header[4:], reply.code)
	binary.LittleEndian.PutUint32(header[8:], uint32(len(reply.payload)))
	output.Write(header[:])
	output.Write(reply.payload)
}

func readHex(input *bufio.Reader) (frame, error) {
	var fields [][]byte
	for len(fields) == 0 {
		line, err := input.ReadBytes('\n')
		if err != nil {
			return frame{}, err
		}
		fields = bytes.Fields(line)
	}
	id, err := strconv.ParseUint(string(fields[0]), 10, 32)
	if err != nil || len(fields) < 2 {
		return frame{}, errors.New("a line must be ID VERB HEX")
	}
	request := frame{id: uint32(id), code: verbUnknown}
	for verb, word := range verbWords {
		if word == string(fields[1]) {
			request.code = uint32(verb)
		}
	}
	if len(fields) > 2 {
		request.payload, err = hex.DecodeString(string(fields[2]))
	}
	return request, err
}

func writeHex(output io.Writer, reply frame) {
	fmt.Fprintf(output, "%d %s %x\n", reply.id, statusWords[reply.code], reply.payload)
}

// A replyWriter gathers replies and sends them after flushInterval, even while a handler runs. It
// ignores write errors: once the oracle has gone, the input ends too.
type replyWriter struct {
	mutex    sync.Mutex
	buffer   *bufio.Writer
	timerSet bool
}

func (writer *replyWriter) send(write func(io.Writer, frame), reply frame) {
	writer.mutex.Lock()
	defer writer.mutex.Unlock()
	write(writer.buffer, reply)
	if !writer.timerSet {
		writer.timerSet = true
		time.AfterFunc(flushInterval, writer.onTimer)
	}
}

func (writer *replyWriter) onTimer() {
	writer.mutex.Lock()
	defer writer.mutex.Unlock()
	writer.timerSet = false
	writer.buffer.Flush()
}

func (writer *replyWriter) flush() {
	writer.mutex.Lock()
	defer writer.mutex.Unlock()
	writer.buffer.Flush()
}

// A flushingReader sends the gathered replies before it waits for more requests.
type flushingReader struct {
	requests io.Reader
	replies  *replyWriter
}

func (reader flushingReader) Read(into []byte) (int, error) {
	reader.replies.flush()
	return reader.requests.Read(into)
}
