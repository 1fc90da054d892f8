package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Linux has all that is needed in one line of /proc, so its first run need not compile gopsutil.

// These are fields of /proc/PID/stat, numbered as in proc_pid_stat(5).
const (
	stateField    = 3 // the first after the program's name
	parentField   = 4
	userField     = 14
	systemField   = 15
	residentField = 24
)

// tick is the unit of its times, on every architecture that Go runs on.
const tick = 10 * time.Millisecond

// A stat is that line, from the state on. It is empty for a process that is gone.
type stat []string

func readStat(pid int) stat {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return parseStat(string(line))
}

func parseStat(line string) stat {
	endOfName := strings.LastIndexByte(line, ')') // the name may hold anything
	return strings.Fields(line[endOfName+1:])
}

func (s stat) number(field int) int {
	if field-stateField >= len(s) {
		return 0
	}
	number, _ := strconv.Atoi(s[field-stateField])
	return number
}

func (s stat) usage() Usage {
	return Usage{
		CPU:    time.Duration(s.number(userField)+s.number(systemField)) * tick,
		Memory: uint64(s.number(residentField)) * uint64(os.Getpagesize()),
	}
}

// measure returns zeros if the process exits before it is read.
func measure(pid int) Usage { return readStat(pid).usage() }

func children(parent int) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && readStat(pid).number(parentField) == parent {
			pids = append(pids, pid)
		}
	}
	return pids
}
