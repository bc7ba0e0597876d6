//go:build go1.20

// This file answers `cover` and `source` in a program that was built with
//
//	go build -covermode=atomic -coverpkg=all
//
// The standard library writes coverage in two binary formats, and keeps its readers for them
// internal. Both are described in its file internal/coverage/defs.go.

package outvote

import (
	"bytes"
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime/coverage"
	"strings"
)

const (
	metaHeaderSize     = 56
	packageHeaderSize  = 44
	countersHeaderSize = 48
)

// A function has a counter for each of its blocks.
type function struct {
	file, name string
	blocks     []string // Each is the line and the column at which it starts.
	isAdapters bool
}

// By package, and then by function.
var functions [][]function

func init() {
	cover, source = coverOnce, readSource
}

func coverOnce(run func()) ([]byte, error) {
	if err := coverage.ClearCounters(); err != nil {
		return nil, Skip(err.Error())
	}
	func() {
		defer func() { _ = recover() }() // A panic has its branches too.
		run()
	}()
	var counters, meta bytes.Buffer
	if err := coverage.WriteCounters(&counters); err != nil {
		return nil, Skip(err.Error())
	}
	if functions == nil {
		if err := coverage.WriteMeta(&meta); err != nil {
			return nil, Skip(err.Error())
		}
		functions = readFunctions(meta.Bytes())
	}
	return report(counters.Bytes()), nil
}

// A cursor reads numbers of variable length.
type cursor []byte

func (rest *cursor) next() int {
	number, size := binary.Uvarint(*rest)
	*rest = (*rest)[size:]
	return int(number)
}

func fixed(data []byte, at int) int {
	return int(binary.LittleEndian.Uint32(data[at:]))
}

func readFunctions(meta []byte) [][]function {
	packages := make([][]function, fixed(meta, 16))
	for index := range packages {
		data := meta[fixed(meta, metaHeaderSize+8*index):]
		count := fixed(data, packageHeaderSize-4)
		rest := cursor(data[packageHeaderSize+4*count:])
		texts := make([]string, rest.next())
		for at := range texts {
			size := rest.next()
			texts[at], rest = string(rest[:size]), rest[size:]
		}
		for at := 0; at < count; at++ {
			rest = data[fixed(data, packageHeaderSize+4*at):]
			own := function{blocks: make([]string, rest.next()), isAdapters: texts[fixed(data, 4)] == "main"}
			own.name = strings.TrimPrefix(texts[rest.next()], "*")
			own.file = texts[rest.next()]
			for block := range own.blocks {
				own.blocks[block] = fmt.Sprintf("%d.%d ", rest.next(), rest.next())
				_, _, _ = rest.next(), rest.next(), rest.next() // Its end, and its statements.
			}
			packages[index] = append(packages[index], own)
		}
	}
	return packages
}

func report(counters []byte) []byte {
	helper := reflect.TypeOf(Adapter{}).PkgPath() + "/"
	reply := []byte("#outvote coverage")
	start := countersHeaderSize + fixed(counters, 40) + fixed(counters, 44)
	rest := cursor(counters[(start+3)&^3:])
	for left := fixed(counters, 32); left > 0; left-- {
		blocks, index := rest.next(), rest.next()
		own := functions[index][rest.next()]
		line := fmt.Appendf(nil, "\n%s\t%s\t", own.file, own.name)
		for block := 0; block < blocks; block++ {
			if rest.next() > 0 {
				line = append(line, own.blocks[block]...)
			}
		}
		if own.isAdapters {
			line = append(line, "\tadapter"...)
		}
		if !strings.HasPrefix(own.file, helper) {
			reply = append(reply, line...)
		}
	}
	return reply
}

// Coverage names a file by its import path. The program's own line table says where it was.
func readSource(name []byte) ([]byte, error) {
	program, err := elf.Open("/proc/self/exe")
	if err != nil {
		return nil, Skip(err.Error())
	}
	defer program.Close()
	lines := program.Section(".gopclntab")
	if lines == nil {
		return nil, Skip("the program has no line table")
	}
	data, _ := lines.Data()
	table, err := gosym.NewTable(nil, gosym.NewLineTable(data, 0))
	if err != nil {
		return nil, Skip(err.Error())
	}
	// A module's folder need not be named as the module is, so the longest common ending decides.
	version := regexp.MustCompile(`@[^/]*|!`)
	for ending := "/" + strings.ToLower(string(name)); ; {
		var found []string
		for path := range table.Files {
			if strings.HasSuffix(strings.ToLower(version.ReplaceAllString(path, "")), ending) {
				found = append(found, path)
			}
		}
		if len(found) == 1 {
			return os.ReadFile(found[0])
		}
		next := strings.Index(ending[1:], "/")
		if len(found) > 1 || next < 0 {
			return nil, Skip("no such file")
		}
		ending = ending[1+next:]
	}
}
