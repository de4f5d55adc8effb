AC_INIT([managed-agents], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([BASE], [glib-2.0 >= 2.68 json-c >= 0.15 yaml-0.1 nettle sqlite3 >= 3.38])
PKG_CHECK_MODULES([ARCHIVE], [libarchive >= 3.4])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.87])
PKG_CHECK_MODULES([EDIT], [libedit])
PKG_CHECK_MODULES([FCGI], [fcgi])
PKG_CHECK_MODULES([UV], [libuv])
PKG_CHECK_MODULES([SECCOMP], [libseccomp >= 2.5])
PKG_CHECK_MODULES([PCRE2], [libpcre2-8 >= 10.34])

AC_CHECK_PROG([HAVE_NPM], [npm], [yes])
AS_IF([test "$HAVE_NPM" != yes], [AC_MSG_ERROR([Node.js and npm are needed to build the dashboard])])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [treat warnings as errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl AddressSanitizer cannot be linked statically, so the tool server gets only the other.
AC_ARG_ENABLE([sanitizers], AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan]))
AS_IF([test "$enable_sanitizers" = yes], [
	AC_SUBST([SANITIZE], ["-fsanitize=address,undefined -fno-sanitize-recover=all"])
	AC_SUBST([SANITIZE_STATIC], ["-fsanitize=undefined -fsanitize-undefined-trap-on-error"])
])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
