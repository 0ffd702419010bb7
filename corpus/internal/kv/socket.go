package kv

import (
	"fmt"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
)

// maxSocketPath is the longest path that fits a socket's address on Linux and macOS.
const maxSocketPath = 103

// atSocket calls use with a path to the folder's socket that is short enough for an address.
func atSocket[T any](dir string, use func(network, path string) (T, error)) (T, error) {
	path := filepath.Join(dir, socketFile)
	if len(path) > maxSocketPath {
		folder, err := os.Open(dir)
		if err != nil {
			var none T
			return none, err
		}
		defer folder.Close()
		path = fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketFile)
	}
	return use("unix", path)
}

// Request holds the arguments of any call through the socket.
type Request struct {
	Key, After string
	Old, Value []byte
}

// service is what the holder offers to other processes.
type service struct {
	local    *Local
	campaign bool
}

func (s service) IsCampaign(_ Request, campaign *bool) error {
	*campaign = s.campaign
	return nil
}

func (s service) Get(r Request, value *[]byte) (err error) {
	*value, err = s.local.Get(r.Key)
	return err
}

func (s service) Scan(r Request, page *[]Pair) (err error) {
	*page, err = s.local.Scan(r.Key, r.After)
	return err
}

func (s service) Swap(r Request, swapped *bool) (err error) {
	*swapped, err = s.local.Swap(r.Key, r.Old, r.Value)
	return err
}

const serviceName = "store"

// serve answers on the folder's socket until stop is called. The caller holds the folder's lock.
func serve(dir string, s service) (stop func(), err error) {
	server := rpc.NewServer()
	err = server.RegisterName(serviceName, s)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, socketFile)
	os.Remove(path) // left by a holder that was killed
	listener, err := atSocket(dir, net.Listen)
	if err != nil {
		return nil, err
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(false) // its path may have gone through a descriptor
	var running sync.WaitGroup
	stopping := make(chan struct{})
	running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			served := make(chan struct{})
			running.Go(func() {
				server.ServeConn(conn)
				close(served)
			})
			running.Go(func() {
				select {
				case <-stopping:
					conn.Close()
				case <-served:
				}
			})
		}
	})
	return func() {
		listener.Close()
		os.Remove(path)
		close(stopping)
		running.Wait()
	}, nil
}

func dial(dir string) (*rpc.Client, error) {
	conn, err := atSocket(dir, net.Dial)
	if err != nil {
		return nil, err
	}
	return rpc.NewClient(conn), nil
}
