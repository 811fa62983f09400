'use strict';
// A service builds a shared observable for each call, and replays recent answers to late subscribers.
const { BehaviorSubject, ReplaySubject, firstValueFrom, map, shareReplay } = require('rxjs');

const accountChanges = new BehaviorSubject({ id: 1, plan: 'team' });
const recentAnswers = new ReplaySubject(100);
let folderNo = 0;

exports.step = async function check() {
  const folder = { id: ++folderNo, name: `Folder ${folderNo}` };
  recentAnswers.next(await firstValueFrom(accountChanges.pipe(
    map((account) => ({ folder, canEdit: account.plan === 'team' })),
    shareReplay({ bufferSize: 1, refCount: true }),
  )));
};

exports.setup = async () => { for (let i = 0; i < 100; i++) await exports.step(); };
