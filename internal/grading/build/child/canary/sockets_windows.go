package canary

import "syscall"

func prepareSockets() {
	const version = 0x0202
	_ = syscall.WSAStartup(version, new(syscall.WSAData)) // if it fails, so does the socket
}
