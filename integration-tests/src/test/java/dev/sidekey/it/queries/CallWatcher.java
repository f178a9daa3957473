package dev.sidekey.it.queries;

import com.google.protobuf.Message;
import com.google.protobuf.Service;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.coprocessor.EndpointObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/** Sees Endpoint calls as they reach the servers, whatever the client says that it sent. */
public final class CallWatcher implements RegionCoprocessor, EndpointObserver {
  private static final List<ServerName> CALLED = new CopyOnWriteArrayList<>();
  private static final ReadWriteLock GATE = new ReentrantReadWriteLock();

  /** The server of each call since this was last asked. */
  static List<ServerName> takeCalls() {
    List<ServerName> calls = List.copyOf(CALLED);
    CALLED.clear();
    return calls;
  }

  /** Calls wait on the servers for as long as {@code test} runs. */
  static void stallDuring(Runnable test) {
    holding(GATE.writeLock(), test);
  }

  private static void holding(Lock lock, Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Optional<EndpointObserver> getEndpointObserver() {
    return Optional.of(this);
  }

  @Override
  public Message preEndpointInvocation(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Service service,
      String method,
      Message request) {
    CALLED.add(context.getEnvironment().getServerName());
    holding(GATE.readLock(), () -> {});
    return request;
  }
}
