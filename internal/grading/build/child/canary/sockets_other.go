//go:build !windows

package canary

func prepareSockets() {}
