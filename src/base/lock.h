/* lock.h - holding a mutex until the end of a scope. */
#pragma once

#include <glib.h>

#define LOCK_SCOPE(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) locked_ = g_mutex_locker_new(mutex)
