package dev.sidekey.server.hbase;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A set of running {@link Activity activities}. */
public final class Activities {
  private final Set<Activity> running = ConcurrentHashMap.newKeySet();

  /** Starts an activity on the current thread. */
  public Activity begin(Activity.Operation operation) {
    Activity activity = new Activity(operation);
    activity.addEndAction(() -> running.remove(activity));
    running.add(activity);
    return activity;
  }

  /** The current thread's activity of this {@code operation}, or null. */
  public @Nullable Activity findCurrent(Activity.Operation operation) {
    for (Activity activity : isEmpty() ? Set.<Activity>of() : running) {
      if (activity.isOnCurrentThread() && activity.getOperation() == operation) {
        return activity;
      }
    }
    return null;
  }

  public void endCurrent(Activity.Operation operation) {
    Activity activity = findCurrent(operation);
    if (activity != null) {
      activity.end();
    }
  }

  public boolean isEmpty() {
    return running.isEmpty();
  }

  /** Waits up to {@code timeoutMillis} for each activity that other threads are running now. */
  public void awaitOthers(long timeoutMillis) throws IOException {
    for (Activity activity : isEmpty() ? List.<Activity>of() : List.copyOf(running)) {
      if (!activity.isOnCurrentThread()) {
        activity.awaitEnd(timeoutMillis);
      }
    }
  }

  /** Ends the activities whose closing hook HBase has skipped. */
  public void endAbandoned() {
    running.forEach(Activity::endIfAbandoned);
  }
}
