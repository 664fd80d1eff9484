EXTRA_DIST += %D%/debian %D%/debian-packages.txt %D%/jitgrind.pc.in %D%/links.sh

clientdir = $(includedir)/valgrind
client_HEADERS = jitgrind/include/jitgrind.h

# Made here and not by configure, so that it follows `make install prefix=...`.
pkgconfigdir = $(datadir)/pkgconfig

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(pkgconfigdir)'
	sed -e 's|@INCLUDEDIR@|$(includedir)|; s|@TOOLDIR@|$(pkglibexecdir)|; s|@RELEASE@|$(VERSION)|' \
		-e 's|@VALGRIND_HEADERS@|$(dir $(VALGRIND_INCLUDEDIR))|' $(srcdir)/%D%/jitgrind.pc.in \
		>'$(DESTDIR)$(pkgconfigdir)/jitgrind.pc'
	chmod 644 '$(DESTDIR)$(pkgconfigdir)/jitgrind.pc'

LINKS = DESTDIR='$(DESTDIR)' OURS='$(pkglibexecdir)' VALGRINDS='$(VALGRIND_TOOLDIR)' \
	PLATFORMS='$(TOOL_PLATFORMS)' VALGRIND_LINK=$(VALGRIND_LINK) $(SHELL) $(srcdir)/%D%/links.sh

install-exec-hook:
	@$(LINKS) install

uninstall-hook:
	rm -f '$(DESTDIR)$(pkgconfigdir)/jitgrind.pc'
	@$(LINKS) uninstall

AM_DISTCHECK_CONFIGURE_FLAGS = --without-valgrind-link

# Built from the release archive, in a folder of its own.
deb: dist-gzip
	rm -rf deb && mkdir deb && tar -C deb -xf $(distdir).tar.gz
	cd deb/$(distdir) && cp -R packaging/debian . && \
		printf '%s (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
			$(PACKAGE) $(VERSION) $(VERSION) "$$(sed -n 's/^Maintainer: //p' debian/control)" \
			"$$(date -R)" >debian/changelog && \
		MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	mv deb/*.deb . && rm -rf deb

CLEANFILES += $(PACKAGE)*.deb
.PHONY: deb
