/* jitgrind_llvm.h: tells the jitgrind profiler about all the code that LLVM's JITs generate, with
 * its lines and inlining if the modules have debug information.
 *
 *     #include <valgrind/jitgrind_llvm.h>
 *
 *     jitgrind::EventListener listener;             must outlive the JIT
 *     engine->RegisterJITEventListener(&listener);  MCJIT
 *     layer->registerJITEventListener(listener);    ORC's RTDyldObjectLinkingLayer
 *
 * There is nothing to link but LLVM. Outside the tool the listener does nothing.
 *
 * SPDX-License-Identifier: MIT-0
 * This file is under the MIT No Attribution licence: use it in any program, without notice.
 */
#ifndef JITGRIND_LLVM_H
#define JITGRIND_LLVM_H

#include <map>
#include <mutex>
#include <utility>

#include <llvm/ExecutionEngine/JITEventListener.h>
#include <llvm/Object/ObjectFile.h>

#include <valgrind/jitgrind.h>

namespace jitgrind
{

class EventListener : public llvm::JITEventListener
{
  public:
    void notifyObjectLoaded(ObjectKey key, const llvm::object::ObjectFile &object,
                            const llvm::RuntimeDyld::LoadedObjectInfo &info) override
    {
        if (!JITGRIND_VERSION())
            return;
        Object located = info.getObjectForDebug(object); // a copy with the sections' addresses
        if (!located.getBinary())
            return;
        llvm::StringRef bytes = located.getBinary()->getData();
        std::lock_guard<std::mutex> guard(lock);
        JITGRIND_OBJECT_LOAD(bytes.data(), bytes.size());
        objects.emplace(key, std::move(located));
    }

    void notifyFreeingObject(ObjectKey key) override
    {
        std::lock_guard<std::mutex> guard(lock);
        auto range = objects.equal_range(key);
        for (auto entry = range.first; entry != range.second; ++entry)
            JITGRIND_OBJECT_UNLOAD(entry->second.getBinary()->getData().data());
        objects.erase(range.first, range.second);
    }

  private:
    using Object = llvm::object::OwningBinary<llvm::object::ObjectFile>;

    std::mutex lock;
    // The tool knows an object by its address, which must not be reused while the code is live.
    std::multimap<ObjectKey, Object> objects;
};

} // namespace jitgrind

#endif
