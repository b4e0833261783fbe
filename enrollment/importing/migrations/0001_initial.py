import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Photo',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.TextField()),
                ('digest', models.CharField(max_length=64)),
                ('checked', models.BooleanField(default=False)),
                ('known', models.BooleanField(default=False)),
                ('reason', models.CharField(max_length=32)),
                ('capture', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='enrollment.capture')),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.IntegerField(null=True)),
                ('name', models.CharField(max_length=200)),
                ('key', models.TextField()),
                ('reference', models.CharField(max_length=100)),
                ('groups', models.JSONField(default=list)),
                ('action', models.CharField(choices=[('add', 'Add'), ('change', 'Change'), ('keep', 'Keep')], default='keep', max_length=8)),
                ('reason', models.CharField(max_length=32)),
                ('written', models.BooleanField(default=False)),
                ('person', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='enrollment.person')),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('receiving', 'Receiving'), ('checking', 'Checking'), ('preview', 'Preview'), ('confirmed', 'Confirmed'), ('writing', 'Writing'), ('enrolling', 'Enrolling'), ('done', 'Done')], default='receiving', max_length=16)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ignored_columns', models.JSONField(default=list)),
                ('consent', models.TextField()),
                ('actor', models.CharField(max_length=200)),
                ('totals', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='Content',
            fields=[
                ('photo', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='importing.photo')),
                ('file', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='photo',
            name='entry',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='photos', to='importing.entry'),
        ),
        migrations.AddField(
            model_name='entry',
            name='batch',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='importing.import'),
        ),
        migrations.CreateModel(
            name='KnownPhoto',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(db_index=True, max_length=64)),
                ('withdrawn', models.BooleanField(default=False)),
                ('capture', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='enrollment.capture')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='enrollment.person')),
            ],
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['batch', 'written', 'id'], name='importing_e_batch_i_2bd51d_idx'),
        ),
    ]
