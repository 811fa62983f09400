'use strict';
// A service method builds a shared observable for each call.
const { BehaviorSubject, firstValueFrom, map, shareReplay } = require('rxjs');

const accountChanges = new BehaviorSubject({ id: 1, plan: 'team' });
let folderNo = 0;

function permissionsFor(folder) {
  return accountChanges.pipe(
    map((account) => ({ folder, canEdit: account.plan === 'team' })),
    shareReplay({ bufferSize: 1, refCount: false }),
  );
}

exports.step = () => firstValueFrom(permissionsFor({ id: ++folderNo, name: `Folder ${folderNo}` }));
